package arrowipc

import (
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
)

// A Field is what a schema says of a column beyond how its values are stored.
type Field struct {
	Name string
	// Dictionary says that the values are categories.
	Dictionary bool
	// Int128 marks Polars' integers of 16 little-endian bytes, and Signed gives their kind.
	Int128, Signed bool
	// Unit is that of a duration, and otherwise zero.
	Unit time.Duration
	// Extension names the extension type, such as arrow.uuid.
	Extension string
	Children  []Field
}

// Leaves returns the fields within f that have no children, depth first.
func (f Field) Leaves() (leaves []Field) {
	if len(f.Children) == 0 {
		return []Field{f}
	}
	for _, child := range f.Children {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}

// Prepare makes a user's file or stream fit for the library, and returns its fields. It checks the
// schema and a file's messages; those of a stream are checked as a Stream gives them.
//
// Arrow has no 128-bit integers, and the library would refuse the whole file for one. So Prepare
// changes their type in data to a binary of 16 bytes, which is stored in the same way.
func Prepare(data []byte) (fields []Field, err error) {
	defer recoverAsMalformed(&err)
	find := streamSchema
	if IsFile(data) {
		find = checkFile
	}
	schema, err := find(data)
	if err != nil {
		return nil, err
	}
	fields, wide := readSchema(schema)
	for _, field := range wide {
		field.MutateByteSlot(slot(fieldTypeType), typeFixedSizeBinary)
		kind := field.child(fieldType)
		kind.MutateInt32Slot(slot(intBitWidth), 16) // the slot of FixedSizeBinary's width in bytes
	}
	return fields, nil
}

func streamSchema(data []byte) (schema node, err error) {
	meta, _, err := NewStream(data).Next()
	if err != nil {
		return schema, err
	}
	message := root(meta)
	if message.GetByteSlot(slot(messageHeaderType), 0) != headerSchema {
		return schema, errTruncated
	}
	return message.child(messageHeader), nil
}

// readSchema returns a schema's fields, and the nodes of those that are 128-bit integers. It panics
// if the schema lists more fields and metadata than it has room for.
func readSchema(schema node) (fields []Field, wide []node) {
	r := schemaReader{room: len(schema.Bytes) / flatbuffers.SizeUOffsetT}
	r.take(schema, schemaMetadata)
	checkPairs(schema, schemaMetadata)
	fields = r.fields(schema, schemaFields, 0)
	return fields, r.wide
}

// checkPairs panics if a vector of keys and values is longer than the flatbuffer that holds it.
func checkPairs(n node, index int) {
	left := len(n.Bytes)
	for i := range n.length(index) {
		pair := n.entry(index, i)
		left -= len(pair.bytes(pairKey)) + len(pair.bytes(pairValue))
		if left < 0 {
			panic(errMalformed)
		}
	}
}

type schemaReader struct {
	// room counts the vector entries that the flatbuffer can still hold.
	room int
	wide []node
}

// take returns the length of a vector, and panics if there is no room for it.
func (r *schemaReader) take(n node, index int) int {
	length := n.length(index)
	r.room -= length
	if r.room < 0 {
		panic(errMalformed)
	}
	return length
}

func (r *schemaReader) fields(parent node, index, depth int) []Field {
	const deepest = 1000 // far past what the library reads, and far short of the stack's end
	if depth > deepest {
		panic(errMalformed)
	}
	fields := make([]Field, r.take(parent, index))
	for i := range fields {
		n := parent.entry(index, i)
		fields[i] = r.field(n)
		fields[i].Children = r.fields(n, fieldChildren, depth+1)
	}
	return fields
}

func (r *schemaReader) field(n node) Field {
	f := Field{Name: string(n.bytes(fieldName)), Dictionary: n.has(fieldDictionary)}
	for i := range r.take(n, fieldMetadata) {
		if pair := n.entry(fieldMetadata, i); string(pair.bytes(pairKey)) == "ARROW:extension:name" {
			f.Extension = string(pair.bytes(pairValue))
		}
	}
	switch n.GetByteSlot(slot(fieldTypeType), 0) {
	case typeInt:
		kind := n.child(fieldType)
		if kind.GetInt32Slot(slot(intBitWidth), 0) == 128 {
			f.Int128 = true
			f.Signed = kind.GetBoolSlot(slot(intIsSigned), false)
			r.wide = append(r.wide, n)
		}
	case typeDuration:
		const millisecond = 1 // the default
		kind := n.child(fieldType)
		units := []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
		f.Unit = units[kind.GetInt16Slot(slot(durationUnit), millisecond)]
	}
	return f
}
