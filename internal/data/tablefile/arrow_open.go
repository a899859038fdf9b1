package tablefile

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/arrio"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
)

// An arrowReader gives the batches of an Arrow file or stream.
type arrowReader interface {
	arrio.Reader
	Schema() *arrow.Schema
}

// openArrow reads data that arrowipc.Prepare has passed. Only compressed buffers are copied.
func openArrow(data []byte, budget *arrowipc.Budget) (arrowReader, error) {
	if arrowipc.IsFile(data) {
		return ipc.NewMappedFileReader(data, ipc.WithAllocator(budget))
	}
	return ipc.NewReaderFromMessageReader(arrowMessages{arrowipc.NewStream(data)}, ipc.WithAllocator(budget))
}

// allBatches reads to the end. The batches are left to the garbage collector.
func allBatches(reader arrowReader) (batches []arrow.RecordBatch, err error) {
	for {
		batch, err := reader.Read()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a buffer cut short
			return batches, nil
		} else if err != nil {
			return nil, err
		}
		batch.Retain()
		batches = append(batches, batch)
	}
}

// arrowMessages is an ipc.MessageReader whose messages have been checked.
type arrowMessages struct{ *arrowipc.Stream }

func (arrowMessages) Retain()  {}
func (arrowMessages) Release() {}

func (m arrowMessages) Message() (*ipc.Message, error) {
	meta, body, err := m.Next()
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(meta), memory.NewBufferBytes(body)), nil
}
