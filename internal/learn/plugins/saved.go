package plugins

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

const savedFormat = 1

// A savedHeader comes before the plugin's own bytes, so that no plugin is handed damaged ones.
type savedHeader struct{ Format, Classes, Features, Checksum uint32 }

var errDamaged = errors.New("the plugin's saved model is damaged")

func encodeSaved(s shape, weights []byte) []byte {
	header := savedHeader{savedFormat, uint32(s.classes), uint32(s.features), crc32.ChecksumIEEE(weights)}
	data, _ := binary.Append(nil, binary.LittleEndian, header) // it has a fixed size
	return append(data, weights...)
}

func decodeSaved(data []byte) (shape, []byte, error) {
	var header savedHeader
	n, err := binary.Decode(data, binary.LittleEndian, &header)
	if err != nil {
		return shape{}, nil, errDamaged
	}
	if err := versioned.Check(int(header.Format), savedFormat); err != nil {
		return shape{}, nil, fmt.Errorf("the plugin's saved model: %w", err)
	}
	if header.Classes == 0 || header.Checksum != crc32.ChecksumIEEE(data[n:]) {
		return shape{}, nil, errDamaged
	}
	return shape{int(header.Classes), int(header.Features)}, slices.Clone(data[n:]), nil
}
