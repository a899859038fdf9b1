package arrowipc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"
)

const (
	fileMagic    = "ARROW1"
	continuation = 0xFFFFFFFF
)

var errTruncated = errors.New("the Arrow data is cut short, or is not Arrow IPC")

// A Stream cuts bytes into messages, without copying them.
type Stream struct{ rest []byte }

// NewStream starts at the first message of data.
func NewStream(data []byte) *Stream { return &Stream{rest: data} }

// Next returns the next message, having checked it. After the last, the error is io.EOF.
func (s *Stream) Next() (meta, body []byte, err error) {
	defer recoverAsMalformed(&err)
	if len(s.rest) == 0 {
		return nil, nil, io.EOF
	}
	word, err := s.take(4)
	if err == nil && binary.LittleEndian.Uint32(word) == continuation {
		word, err = s.take(4)
	}
	if err != nil {
		return nil, nil, err
	}
	size := binary.LittleEndian.Uint32(word)
	if size == 0 {
		if len(s.rest) > 0 {
			return nil, nil, errors.New("bytes follow the end of the Arrow stream")
		}
		return nil, nil, io.EOF
	}
	meta, err = s.take(int64(size))
	if err != nil {
		return nil, nil, err
	}
	message := root(meta)
	checkMessage(message)
	body, err = s.take(message.GetInt64Slot(slot(messageBodyLength), 0))
	return meta, body, err
}

func (s *Stream) take(n int64) ([]byte, error) {
	if n < 0 || n > int64(len(s.rest)) {
		return nil, errTruncated
	}
	taken := s.rest[:n:n]
	s.rest = s.rest[n:]
	return taken, nil
}

// checkMessage panics at a count that is more than the message has room for. The library would
// allocate for it, and running out of memory cannot be recovered from.
func checkMessage(message node) {
	checkPairs(message, messageMetadata)
	switch message.GetByteSlot(slot(messageHeaderType), 0) {
	case headerSchema:
		readSchema(message.child(messageHeader))
	case headerDictionary:
		checkBatch(message.child(messageHeader).child(dictionaryBatch))
	case headerBatch:
		checkBatch(message.child(messageHeader))
	}
}

func checkBatch(batch node) {
	buffers := int64(batch.length(batchBuffers))
	for i := range batch.length(batchVariadicCounts) {
		if batch.GetInt64(batch.element(batchVariadicCounts, i, flatbuffers.SizeInt64)) > buffers {
			panic(errMalformed)
		}
	}
}

// IsFile tells Arrow's file format from a stream.
func IsFile(data []byte) bool { return bytes.HasPrefix(data, []byte(fileMagic)) }

// checkFile checks each message that a file's footer lists, and returns the footer's schema. Only the
// footer can be relied on: Polars writes no stream's framing around the schema at the file's start.
func checkFile(data []byte) (schema node, err error) {
	end := len(data) - len(fileMagic) - 4
	if end < len(fileMagic) || !bytes.HasSuffix(data, []byte(fileMagic)) {
		return schema, errTruncated
	}
	footer := root(data[end-int(binary.LittleEndian.Uint32(data[end:])) : end : end])
	left := len(data) // so that a message cannot be listed without end
	for _, blocks := range []int{footerDictionaries, footerBatches} {
		for i := range footer.length(blocks) {
			const blockSize = 24 // a Block starts with its message's offset
			offset := footer.GetInt64(footer.element(blocks, i, blockSize))
			meta, body, err := NewStream(data[offset:]).Next()
			left -= len(meta) + len(body)
			if err != nil || left < 0 {
				return schema, errMalformed
			}
		}
	}
	return footer.child(footerSchema), nil
}
