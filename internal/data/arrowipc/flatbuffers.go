package arrowipc

import (
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"
)

// Slots of the tables in Arrow's Message.fbs, Schema.fbs and File.fbs. The libraries keep their
// own accessors internal.
const (
	messageHeaderType = 1
	messageHeader     = 2
	messageBodyLength = 3
	messageMetadata   = 4

	batchBuffers        = 2
	batchVariadicCounts = 4
	dictionaryBatch     = 1

	schemaFields   = 1
	schemaMetadata = 2

	fieldName       = 0
	fieldTypeType   = 2
	fieldType       = 3
	fieldDictionary = 4
	fieldChildren   = 5
	fieldMetadata   = 6

	intBitWidth  = 0
	intIsSigned  = 1
	durationUnit = 0
	pairKey      = 0
	pairValue    = 1

	footerSchema       = 1
	footerDictionaries = 2
	footerBatches      = 3
)

// Members of the unions MessageHeader and Type.
const (
	headerSchema     = 1
	headerDictionary = 2
	headerBatch      = 3

	typeInt             = 2
	typeFixedSizeBinary = 15
	typeDuration        = 18
)

var errMalformed = errors.New("the Arrow metadata is malformed")

// recoverAsMalformed is deferred around every use of a node, which panics at an offset out of range.
func recoverAsMalformed(err *error) {
	if recover() != nil {
		*err = errMalformed
	}
}

// A node is a table of a flatbuffer.
type node struct{ flatbuffers.Table }

func root(data []byte) node {
	return node{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

// slot gives the place in the vtable of a table's field.
func slot(index int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*index) }

func (n node) offset(index int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(n.Offset(slot(index)))
}

func (n node) has(index int) bool { return n.offset(index) != 0 }

func (n node) follow(at flatbuffers.UOffsetT) node {
	return node{flatbuffers.Table{Bytes: n.Bytes, Pos: n.Indirect(at)}}
}

func (n node) child(index int) node { return n.follow(n.Pos + n.offset(index)) }

func (n node) bytes(index int) []byte {
	if !n.has(index) {
		return nil
	}
	return n.ByteVector(n.Pos + n.offset(index))
}

// length counts the entries of a vector, which cannot be more than the flatbuffer has room for.
func (n node) length(index int) int {
	if !n.has(index) {
		return 0
	}
	length := n.VectorLen(n.offset(index))
	if length > len(n.Bytes)/flatbuffers.SizeUOffsetT {
		panic(errMalformed)
	}
	return length
}

// element gives the place of entry i of a vector whose entries have so many bytes.
func (n node) element(index, i, size int) flatbuffers.UOffsetT {
	return n.Vector(n.offset(index)) + flatbuffers.UOffsetT(i*size)
}

// entry returns entry i of a vector of tables.
func (n node) entry(index, i int) node {
	return n.follow(n.element(index, i, flatbuffers.SizeUOffsetT))
}
