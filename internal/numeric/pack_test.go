package numeric

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"testing"
)

func TestVectorsKeepEveryBit(t *testing.T) {
	const stored = "0200000000000000" + "000000000000f83f" + "0000000000000080" + "0000000000000000"
	data := Pack([]float64{1.5, math.Copysign(0, -1)}, nil)
	if got := hex.EncodeToString(data); got != stored {
		t.Fatalf("got %s, want %s", got, stored)
	}
	var a, b []float64
	if err := Unpack(data, &a, &b); err != nil || !bytes.Equal(Pack(a, b), data) {
		t.Fatalf("got %v, %v and the error %v", a, b, err)
	}
}

func TestWrongLengthsAreDamage(t *testing.T) {
	data := Pack([]float64{1, 2}, []float64{3})
	bad := [][]byte{append(bytes.Clone(data), 0), bytes.Repeat([]byte{0xff}, len(data))}
	for n := range data {
		bad = append(bad, data[:n])
	}
	for _, damaged := range bad {
		var a, b []float64
		if err := Unpack(damaged, &a, &b); !errors.Is(err, ErrDamagedWeights) {
			t.Errorf("%x gave the error %v", damaged, err)
		}
	}
}
