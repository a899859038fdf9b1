package tablefile

import (
	"encoding/base64"
	"encoding/json"
	"fmt"

	"github.com/parquet-go/parquet-go"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
)

// writersFields gives, for each leaf column, what its writer knew and Parquet's own types cannot say.
func writersFields(file *parquet.File) (leaves []arrowipc.Field, err error) {
	saved, err := savedFields(file)
	if err != nil {
		return nil, err
	}
	// A tool that changes the columns may copy the old schema, so its order cannot be trusted.
	byName := map[string]arrowipc.Field{}
	for _, field := range saved {
		byName[field.Name] = field
	}
	for _, c := range file.Root().Columns() {
		own := byName[c.Name()].Leaves()
		if n := countLeaves(c); len(own) != n {
			own = make([]arrowipc.Field, n)
		}
		leaves = append(leaves, own...)
	}
	return leaves, nil
}

// savedFields reads the Arrow schema that PyArrow, Polars and R save beside the data, or else that of pandas.
func savedFields(file *parquet.File) ([]arrowipc.Field, error) {
	encoded, found := file.Lookup("ARROW:schema")
	if !found {
		encoded, _ = file.Lookup("pandas")
		return pandasFields(encoded), nil
	}
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, fmt.Errorf("its Arrow schema: %w", err)
	}
	return arrowipc.Prepare(message)
}

func countLeaves(c *parquet.Column) (n int) {
	if c.Leaf() {
		return 1
	}
	for _, child := range c.Columns() {
		n += countLeaves(child)
	}
	return n
}

// pandasFields reads pandas' metadata, which is all that fastparquet saves.
func pandasFields(encoded string) (fields []arrowipc.Field) {
	var metadata struct {
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"pandas_type"`
		} `json:"columns"`
	}
	_ = json.Unmarshal([]byte(encoded), &metadata) // most files have none
	for _, c := range metadata.Columns {
		fields = append(fields, arrowipc.Field{Name: c.Name, Dictionary: c.Type == "categorical"})
	}
	return fields
}
