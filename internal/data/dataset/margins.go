package dataset

import (
	"fmt"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"
)

// The two kinds of block.
const (
	marginsObject       = "margins"
	probabilitiesObject = "probabilities"
)

// EncodeMargins makes one block of per-candidate vectors, and panics unless they are equally
// long. The id keeps apart the blocks of different asks, which are deleted at different times.
func EncodeMargins(id string, margins [][]float32) []byte {
	return encodeBlock(marginsObject, arrow.PrimitiveTypes.Float32, id, margins)
}

// DecodeMargins is the inverse of EncodeMargins.
func DecodeMargins(data []byte) (id string, margins [][]float32, err error) {
	return decodeBlock[float32](marginsObject, arrow.PrimitiveTypes.Float32, data)
}

// EncodeProbabilities is EncodeMargins for the metrics that read probabilities.
func EncodeProbabilities(id string, probabilities [][]float64) []byte {
	return encodeBlock(probabilitiesObject, arrow.PrimitiveTypes.Float64, id, probabilities)
}

// DecodeProbabilities is the inverse of EncodeProbabilities.
func DecodeProbabilities(data []byte) (id string, probabilities [][]float64, err error) {
	return decodeBlock[float64](probabilitiesObject, arrow.PrimitiveTypes.Float64, data)
}

func encodeBlock[T fixedWidth](object string, kind arrow.DataType, id string, candidates [][]T) []byte {
	var out record
	for i, candidate := range candidates {
		if len(candidate) != len(candidates[0]) {
			panic("dataset: candidates of unequal length")
		}
		out.add(strconv.Itoa(i), vector(kind, candidate), len(arrow.GetBytes(candidate)))
	}
	data, err := out.encode(object, id)
	if err != nil {
		panic(err) // writing floats to memory cannot fail
	}
	return data
}

func decodeBlock[T fixedWidth](
	object string, kind arrow.DataType, data []byte,
) (id string, candidates [][]T, err error) {
	err = decodeRecord(data, object, func(in arrow.Record) (err error) {
		id, _ = in.Schema().Metadata().GetValue(idKey)
		candidates = make([][]T, in.NumCols())
		for i, a := range in.Columns() {
			candidates[i], err = vectorOf[T](kind, a, int(in.NumRows()))
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return "", nil, fmt.Errorf("margin block: %w", err)
	}
	return id, candidates, nil
}
