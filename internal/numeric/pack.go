package numeric

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrDamagedWeights is returned for bytes that Pack did not write.
var ErrDamagedWeights = errors.New("the model's weights are damaged")

// Pack stores vectors bit for bit: each is its length as a uint64, then its float64 values, all little-endian.
func Pack(vectors ...[]float64) []byte {
	var data []byte
	for _, vector := range vectors {
		data = binary.LittleEndian.AppendUint64(data, uint64(len(vector)))
		for _, x := range vector {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	return data
}

// Unpack fills the vectors from data, which must hold exactly that many.
func Unpack(data []byte, vectors ...*[]float64) error {
	for _, vector := range vectors {
		if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)/8-1) {
			return ErrDamagedWeights
		}
		*vector = make([]float64, binary.LittleEndian.Uint64(data))
		n, err := binary.Decode(data[8:], binary.LittleEndian, *vector)
		if err != nil {
			return err
		}
		data = data[8+n:]
	}
	if len(data) > 0 {
		return ErrDamagedWeights
	}
	return nil
}
