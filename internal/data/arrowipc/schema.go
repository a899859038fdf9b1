package arrowipc

import (
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Slots of the tables in Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader  = 2
	schemaFields   = 1
	schemaMetadata = 2
	fieldChildren  = 5
	fieldMetadata  = 6
)

// checkSchema refuses a schema message that lists more fields and metadata than it has room for.
// The library would allocate for them all, and running out of memory cannot be recovered from.
func checkSchema(message []byte) (err error) {
	defer func() {
		if recover() != nil { // as flatbuffers does for an offset out of range
			err = errors.New("the Arrow schema is malformed")
		}
	}()
	root := flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}
	var schema flatbuffers.Table
	root.Union(&schema, slot(root, messageHeader))
	left := room(len(message) / flatbuffers.SizeUOffsetT)
	left.takeTree(schema, schemaFields, schemaMetadata)
	return nil
}

func slot(t flatbuffers.Table, index flatbuffers.VOffsetT) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(4 + 2*index))
}

// room counts the vector entries that a message can still hold.
type room int

// take returns the length of a vector, and panics if there is no room for it.
func (r *room) take(t flatbuffers.Table, index flatbuffers.VOffsetT) (n int) {
	if at := slot(t, index); at != 0 {
		n = t.VectorLen(at)
	}
	*r -= room(n)
	if *r < 0 {
		panic("too many entries")
	}
	return n
}

func (r *room) takeTree(t flatbuffers.Table, children, metadata flatbuffers.VOffsetT) {
	r.take(t, metadata)
	for i := range r.take(t, children) {
		entry := t.Vector(slot(t, children)) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
		r.takeTree(flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(entry)}, fieldChildren, fieldMetadata)
	}
}
