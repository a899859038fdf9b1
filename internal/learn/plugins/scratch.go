package plugins

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	scratchPattern = "tandem-plugins-*"
	lockName       = "lock"
)

// A scratch is a private temporary folder, locked for as long as its host lives.
type scratch struct {
	dir  string
	lock *flock.Flock
}

func newScratch() (*scratch, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	removeAbandoned(temp)
	dir, err := os.MkdirTemp(temp, scratchPattern)
	if err != nil {
		return nil, err
	}
	s := &scratch{dir, flock.New(filepath.Join(dir, lockName))}
	return s, s.lock.Lock()
}

func (s *scratch) remove() error { return errors.Join(s.lock.Unlock(), os.RemoveAll(s.dir)) }

// removeAbandoned deletes the folders of hosts that were killed.
func removeAbandoned(temp string) {
	const minAge = time.Minute // a younger lock file may be just about to be locked
	locks, _ := filepath.Glob(filepath.Join(temp, scratchPattern, lockName))
	for _, path := range locks {
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) < minAge {
			continue
		}
		s := scratch{filepath.Dir(path), flock.New(path)}
		if free, _ := s.lock.TryLock(); free {
			_ = s.remove()
		}
	}
}
