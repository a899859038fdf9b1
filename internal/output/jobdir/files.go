package jobdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

// write replaces a file whole. Its draft lies in the state folder, so a kill leaves none among the results.
func (d *Dir) write(path string, text []byte) error {
	return durable.Write(path, durable.Options{Draft: d.state(draftFile)}, durable.Bytes(text))
}

// writeUnsynced is write for a file that a power cut may spoil at no cost.
func (d *Dir) writeUnsynced(path string, text []byte) error {
	return durable.Write(path, durable.Options{Draft: d.state(draftFile), Unsynced: true}, durable.Bytes(text))
}

func (d *Dir) writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return d.write(path, append(text, '\n'))
}

// removeDrafts clears what a killed process was writing. The caller holds the folder's lock.
// A draft that cannot be removed costs only its space, so errors are passed over.
func (d *Dir) removeDrafts() {
	entries, _ := os.ReadDir(d.state(""))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == reportDraftFile:
			d.removeReportDraft()
		case strings.HasPrefix(name, draftFile):
			_ = os.Remove(d.state(name))
		}
	}
}

// removeReportDraft spares the draft of a tandem report that is still at work.
func (d *Dir) removeReportDraft() {
	lock := flock.New(d.state(reportLockFile))
	defer lock.Close()
	if locked, _ := lock.TryLock(); locked {
		_ = os.Remove(d.state(reportDraftFile))
	}
}

// load returns the JSON in a file, which must have this format.
func load[T any](path string, format int) (*T, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	value, err := versioned.Decode[T](text, format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// loadOptional is load, but returns nil if there is no file.
func loadOptional[T any](path string, format int) (*T, error) {
	value, err := load[T](path, format)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return value, err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
