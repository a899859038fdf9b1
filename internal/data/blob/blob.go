// Package blob names a job's immutable objects by their content, and says where a store keeps them.
package blob

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
)

// The folders of a job's objects.
const (
	Data    = "data"    // prepared matrices
	Margins = "margins" // blocks of Dual SFFS, and strips of Gram matrices
	Outputs = "outputs" // saved models and figures
)

// ErrUnavailable marks a failure of the store, not of the work: the task is worth trying again.
var ErrUnavailable = errors.New("the store is unavailable")

// A Ref names one object. Its key is "<folder>/<SHA-256 of the bytes>", relative to the job.
type Ref struct {
	Key  string `json:"key"`
	Size int64  `json:"size"`
}

// NewRef names data as an object of folder.
func NewRef(folder string, data []byte) Ref {
	sum := sha256.Sum256(data)
	return Ref{Key: folder + "/" + hex.EncodeToString(sum[:]), Size: int64(len(data))}
}

// Checksum returns the SHA-256 of the object, in hexadecimal.
func (r Ref) Checksum() string { return path.Base(r.Key) }

// Matches reports whether data is what r names.
func (r Ref) Matches(data []byte) bool { return NewRef(path.Dir(r.Key), data) == r }

// A Getter reads one job's objects.
type Getter interface {
	// Get returns bytes that match ref. The caller must not change them.
	Get(ctx context.Context, ref Ref) ([]byte, error)
}

// A Store reads and writes one job's objects.
type Store interface {
	Getter
	// Put stores data durably before it returns.
	Put(ctx context.Context, folder string, data []byte) (Ref, error)
}
