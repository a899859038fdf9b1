package replica

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"sync"
)

// An end says how far the log has come at least. Checksums cannot show that its last entries are gone,
// or that bbolt has gone back one transaction, as it does if the page that names the latest is damaged.
type end struct {
	// Index is that of the last entry, and Writes counts the changes of the stable values.
	Index, Writes uint64
}

// readEnd returns zeros if the note is missing or damaged, which by itself loses nothing.
func readEnd(dir string) (e end) {
	sealed, _ := os.ReadFile(filepath.Join(dir, endFile))
	if data, intact := unseal(sealed); intact {
		_, _ = binary.Decode(data, binary.BigEndian, &e) // too few bytes leave the zeros
	}
	return e
}

// An endNote keeps the end in a file of its own. It is written after the log and does not wait
// for the disk: a power cut leaves an earlier end, which the log has passed. A nil note does nothing.
type endNote struct {
	mu   sync.Mutex
	file *os.File
	end  end
}

func openEndNote(dir string) (*endNote, error) {
	file, err := os.OpenFile(filepath.Join(dir, endFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &endNote{file: file, end: readEnd(dir)}, nil
}

func (n *endNote) update(change func(*end)) error {
	if n == nil {
		return nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	change(&n.end)
	data, _ := binary.Append(nil, binary.BigEndian, n.end) // it has a fixed size
	_, err := n.file.WriteAt(seal(data), 0)
	return err
}

// lower goes before the deletion of a range of entries, and must reach the disk first.
func (n *endNote) lower(from, to uint64) error {
	err := n.update(func(e *end) {
		if from <= e.Index && e.Index <= to {
			e.Index = 0
		}
	})
	if err != nil {
		return err
	}
	return n.file.Sync()
}

func (n *endNote) close() error { return n.file.Close() }
