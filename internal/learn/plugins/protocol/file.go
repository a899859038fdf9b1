package protocol

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
	"github.com/tandem-fs/tandem/learner"
)

// A File is the content of one Arrow file that a request names.
type File struct {
	// Name is a digest of the content.
	Name    string
	length  int
	vectors []vector
}

type vector struct {
	name string
	kind arrow.DataType
	data []byte
}

func ints(name string, values []int32) vector {
	return vector{name, arrow.PrimitiveTypes.Int32, arrow.GetBytes(values)}
}

func floats(name string, values []float64) vector {
	return vector{name, arrow.PrimitiveTypes.Float64, arrow.GetBytes(values)}
}

func newFile(length int, vectors ...vector) File {
	digest := sha256.New()
	for _, v := range vectors {
		fmt.Fprintln(digest, v.name, len(v.data))
		digest.Write(v.data)
	}
	return File{fmt.Sprintf("%x.arrows", digest.Sum(nil)[:16]), length, vectors}
}

// Encode returns the file's bytes.
func (f File) Encode() ([]byte, error) {
	var (
		fields []arrow.Field
		arrays []arrow.Array
		size   int
	)
	for _, v := range f.vectors {
		data := array.NewData(v.kind, f.length, []*memory.Buffer{nil, memory.NewBufferBytes(v.data)}, nil, 0, 0)
		fields = append(fields, arrow.Field{Name: v.name, Type: v.kind})
		arrays = append(arrays, array.MakeFromData(data))
		size += len(v.data)
	}
	const overhead = 1024 // the schema and padding
	return arrowipc.Encode(array.NewRecord(arrow.NewSchema(fields, nil), arrays, int64(f.length)), size+overhead)
}

// LabelFile copies a problem's labels, weights and targets.
func LabelFile(p learner.Problem) File {
	vectors := []vector{ints("label", slices.Clone(p.Labels))}
	if p.Weights != nil {
		vectors = append(vectors, floats("weight", slices.Clone(p.Weights)))
	}
	if p.Targets != nil {
		vectors = append(vectors, floats("target", slices.Clone(p.Targets)))
	}
	return newFile(len(p.Labels), vectors...)
}

// ProblemFile holds what a Scorer needs. It keeps the bytes, whose digest the caller knows.
func ProblemFile(digest string, problem []byte) File {
	return File{digest + ".arrows", len(problem), []vector{{"problem", arrow.PrimitiveTypes.Uint8, problem}}}
}

// ReadLabels is the inverse of LabelFile.
func ReadLabels(into *learner.Problem, path string) error {
	record, err := read(path)
	if err != nil {
		return err
	}
	into.Labels = intsAt(record, 0)
	for i := 1; i < int(record.NumCols()); i++ {
		switch record.ColumnName(i) {
		case "weight":
			into.Weights = floatsAt(record, i)
		case "target":
			into.Targets = floatsAt(record, i)
		}
	}
	return nil
}

func read(path string) (arrow.Record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	_, records, err := arrowipc.Decode(data, len(data))
	if err != nil || len(records) != 1 {
		return nil, fmt.Errorf("%s is not an Arrow stream of one record", path)
	}
	return records[0], nil
}

func intsAt(r arrow.Record, i int) []int32 { return r.Column(i).(*array.Int32).Int32Values() }

func floatsAt(r arrow.Record, i int) []float64 { return r.Column(i).(*array.Float64).Float64Values() }
