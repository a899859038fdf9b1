package table

import (
	"encoding/binary"
	"fmt"
	"hash"
)

// Hash feeds h bytes that no other column would.
func (c *Column) Hash(h hash.Hash) {
	_, _ = fmt.Fprintf(h, "%q %s %d %d %d\n", c.Name, c.Kind, c.Rows(), len(c.Keys), len(c.Codes))
	for _, key := range c.Keys {
		_, _ = fmt.Fprintf(h, "%d %s", len(key), key)
	}
	parts := []any{c.Numbers, c.Offsets, c.Codes, c.Values}
	if s := c.Sparse; s != nil {
		parts = []any{int64(len(s.At)), s.At, s.Values}
	}
	for _, values := range parts {
		_ = binary.Write(h, binary.LittleEndian, values) // a hash takes everything
	}
}
