package blob

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tandem-fs/tandem/storage"
)

// ErrLost marks an object that the store does not have, or has with other bytes: reading again will not help.
var ErrLost = errors.New("an object is missing or damaged")

// Root starts the keys of every job.
const Root = "jobs/"

// Prefix returns the start of the store's keys for everything that a job owns. It ends in a slash.
func Prefix(jobID string) string { return Root + jobID + "/" }

// Key returns the store's key for one object of a job.
func Key(jobID string, ref Ref) string { return Prefix(jobID) + ref.Key }

// Valid reports whether NewRef could have made r for a known folder.
func (r Ref) Valid() bool {
	folder, digest, _ := strings.Cut(r.Key, "/")
	known := folder == Data || folder == Margins || folder == Outputs
	return known && r.Size >= 0 && len(digest) == 2*sha256.Size && strings.Trim(digest, "0123456789abcdef") == ""
}

// InStore returns a job's part of store. Its errors wrap ErrLost, ErrUnavailable with the cause,
// or, once the caller has cancelled, only the context's error.
func InStore(store storage.Store, jobID string) Store { return stored{store, jobID} }

type stored struct {
	store storage.Store
	jobID string
}

func (s stored) Get(ctx context.Context, ref Ref) ([]byte, error) {
	if !ref.Valid() {
		return nil, fmt.Errorf("invalid object name %q", ref.Key)
	}
	key := Key(s.jobID, ref)
	data, err := s.read(ctx, key, ref.Size)
	switch {
	case errors.Is(err, storage.ErrNotFound):
		return nil, fmt.Errorf("%w: %w", ErrLost, err)
	case err != nil:
		return nil, unavailable(ctx, err)
	case !ref.Matches(data):
		return nil, fmt.Errorf("%w: %s fails its checksum", ErrLost, key)
	}
	return data, nil
}

// trustedSize is the most that read allocates on a ref's word alone.
const trustedSize = 64 << 20

// read returns up to size+1 bytes of an object: enough to see that it is too long.
func (s stored) read(ctx context.Context, key string, size int64) ([]byte, error) {
	if size > trustedSize {
		actual, err := s.store.Stat(ctx, key)
		if err != nil {
			return nil, err
		}
		size = min(size, actual)
	}
	body, err := s.store.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	// Not io.ReadFull, which reports a short object and a broken connection alike.
	buffer := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(body, size+1))
	return buffer.Bytes(), err
}

func (s stored) Put(ctx context.Context, folder string, data []byte) (Ref, error) {
	ref := NewRef(folder, data)
	if !ref.Valid() {
		return Ref{}, fmt.Errorf("unknown folder %q", folder)
	}
	if err := s.store.Put(ctx, Key(s.jobID, ref), bytes.NewReader(data), ref.Size); err != nil {
		return Ref{}, unavailable(ctx, err)
	}
	return ref, nil
}

func unavailable(ctx context.Context, cause error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, cause)
}
