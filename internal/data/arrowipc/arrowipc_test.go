package arrowipc

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

func sample(t *testing.T) (arrow.Record, []byte) {
	t.Helper()
	metadata := arrow.NewMetadata([]string{"key"}, []string{"value"})
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: arrow.ListOf(arrow.PrimitiveTypes.Float64)}}, &metadata)
	rows := `[{"x": [` + strings.Repeat("1.5,", 20) + `2]}, {"x": []}]`
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
	if err != nil {
		t.Fatal(err)
	}
	data, err := Encode(record, 0)
	if err != nil {
		t.Fatal(err)
	}
	return record, data
}

func TestDecodedRecordsShareNoMemoryWithTheStream(t *testing.T) {
	want, data := sample(t)
	schema, records, err := Decode(data, len(data))
	clear(data)
	if err != nil || !schema.Equal(want.Schema()) || len(records) != 1 || !array.RecordEqual(records[0], want) {
		t.Fatalf("got %v and the error %v, want %v", records, err, want)
	}
}

func TestMalformedStreamsAreRefused(t *testing.T) {
	_, data := sample(t)
	for name, bad := range map[string][]byte{
		"empty":       nil,
		"text":        []byte("x,y\n1,2\n"),
		"cut short":   data[:len(data)-20],
		"two streams": bytes.Repeat(data, 2),
		"a file":      append([]byte(fileMagic+"\x00\x00"), data...),
	} {
		if _, _, err := Decode(bad, len(data)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if _, _, err := Decode(data, 8); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a buffer over the limit gave the error %v", err)
	}
}

// Unchecked, some of these flips ask for more memory than there is, which ends the process.
func TestNoFlippedBitGivesAHugeSchema(t *testing.T) {
	_, data := sample(t)
	for bit := range 8 * len(data) {
		damaged := bytes.Clone(data)
		damaged[bit/8] ^= 1 << (bit % 8)
		schema, _, err := Decode(damaged, len(data))
		if err == nil && schema.NumFields()+schema.Metadata().Len() > len(data) {
			t.Errorf("bit %d gave %d fields", bit, schema.NumFields())
		}
	}
}
