package table

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
)

// WriteCSV writes columns of equal length under a header. A bag's cell is a JSON object, and a
// text that a spreadsheet would run as a formula gets an apostrophe in front.
func WriteCSV(w io.Writer, columns []*Column) error {
	out, record := csv.NewWriter(w), make([]string, len(columns))
	for i, c := range columns {
		record[i] = SpreadsheetText(c.Name)
	}
	_ = out.Write(record) // out.Error reports a failure of any write
	for row := range columns[0].Rows() {
		for i, c := range columns {
			record[i] = c.cell(row)
		}
		if len(record) == 1 && record[0] == "" { // the library would write a blank line, which is no row
			out.Flush()
			if _, err := io.WriteString(w, `""`); err != nil {
				return err
			}
		}
		_ = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

func (c *Column) cell(row int) string {
	if c.Kind == Bag {
		return string(marshal(c.value(row)))
	}
	text, _ := c.Text(row)
	return SpreadsheetText(text)
}

// WriteJSONLines writes an object for each row of some columns, with its keys in their order.
func WriteJSONLines(w io.Writer, columns []*Column) error {
	out, keys := bufio.NewWriter(w), make([][]byte, len(columns))
	for i, c := range columns {
		keys[i] = append(marshal(c.Name), ':')
	}
	var line []byte
	for row := range columns[0].Rows() {
		line = line[:0]
		for i, c := range columns {
			line = append(append(append(line, ','), keys[i]...), marshal(c.value(row))...)
		}
		line[0] = '{'
		_, _ = out.Write(append(line, "}\n"...)) // Flush reports a failure of any write
	}
	return out.Flush()
}

// value returns a row's number, string or map, or nil if it is missing.
func (c *Column) value(row int) any {
	switch c.Kind {
	case Number:
		if x := c.Number(row); !math.IsNaN(x) {
			return x
		}
	case Text:
		if text, present := c.Text(row); present {
			return text
		}
	case Bag:
		bag := map[string]float64{}
		for entry := c.Offsets[row]; entry < c.Offsets[row+1]; entry++ {
			bag[c.Keys[c.Codes[entry]]] = c.Values[entry]
		}
		return bag
	}
	return nil
}

func marshal(value any) []byte {
	text, _ := json.Marshal(value) // a column holds no infinite number
	return text
}
