package replica

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime/debug"
)

// ErrDamaged is returned for a folder that no longer holds what was written to it.
var ErrDamaged = errors.New("the log is damaged")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(parts ...[]byte) []byte {
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli, part)
	}
	return binary.BigEndian.AppendUint32(nil, sum)
}

// seal puts its checksum before some bytes.
func seal(data []byte) []byte { return append(checksum(data), data...) }

// unseal undoes seal, and reports whether the checksum is right.
func unseal(sealed []byte) (data []byte, intact bool) {
	if len(sealed) < crc32.Size {
		return nil, false
	}
	data = sealed[crc32.Size:]
	return data, bytes.Equal(sealed[:crc32.Size], checksum(data))
}

// readSafely turns a panic in read into an error. bbolt trusts its file: it panics at a page
// that makes no sense, and faults where its memory map reaches past the file's end.
func readSafely(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = damaged("%s is cut short, or has a page that cannot be read", logFile)
		}
	}()
	return read()
}
