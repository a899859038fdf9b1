package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/tandem-fs/tandem/internal/sys/durable"
)

// A directory stores each object as the file that its key names.
type directory struct {
	root string
	// mode is that of new folders. Every node writes, so only those who may write in the root need to read.
	mode      fs.FileMode
	synced    sync.Map     // folders whose way from the root has been synced
	lastSweep atomic.Int64 // Unix seconds
}

func openDirectory(root string) (Store, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, fmt.Errorf("open the store: %w", err)
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("open the store: %w", err)
	}
	d := &directory{root: root, mode: openToWriters(info.Mode())}
	d.sweepStaged()
	return d, nil
}

// openToWriters returns a mode that admits the owner, and the group and others only if root lets them write.
func openToWriters(root fs.FileMode) fs.FileMode {
	mode := fs.FileMode(0o700)
	if root&0o020 != 0 {
		mode |= 0o070
	}
	if root&0o002 != 0 {
		mode |= 0o007
	}
	return mode
}

func (d *directory) draft(path string, source io.Reader) error {
	return durable.Draft(path, d.mode&0o666, source)
}

func (d *directory) file(key string) string { return filepath.Join(d.root, filepath.FromSlash(key)) }

func (d *directory) Put(ctx context.Context, key string, r io.Reader, size int64) error {
	if err := begin(ctx, key); err != nil {
		return err
	}
	source, err := newExactReader(ctx, r, size)
	if err == nil {
		err = d.publish(key, func(staged string) error { return d.draft(staged, source) })
	}
	return describe("put", key, err)
}

func (d *directory) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	if _, err := d.Stat(ctx, key); err != nil {
		return nil, err
	}
	file, err := os.Open(d.file(key))
	if missing(err) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, describe("get", key, err)
	}
	return file, nil
}

func (d *directory) Stat(ctx context.Context, key string) (int64, error) {
	if err := begin(ctx, key); err != nil {
		return 0, err
	}
	info, err := os.Stat(d.file(key))
	if missing(err) || err == nil && info.IsDir() {
		err = ErrNotFound
	}
	if err != nil {
		return 0, describe("find", key, err)
	}
	return info.Size(), nil
}

func (d *directory) List(ctx context.Context, prefix string) ([]Object, error) {
	if err := checkPrefix(prefix); err != nil {
		return nil, err
	}
	var objects []Object
	err := fs.WalkDir(os.DirFS(d.root), path.Dir(prefix), func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(key, prefix) && checkKeys(key) == nil {
			var info fs.FileInfo
			info, err = entry.Info()
			if err == nil {
				objects = append(objects, Object{Key: key, Size: info.Size()})
			}
		}
		if err != nil && !missing(err) { // others may be deleting
			return err
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, describe("list", prefix, err)
	}
	slices.SortFunc(objects, byKey)
	return objects, nil
}

func (d *directory) Copy(ctx context.Context, dst, src string) error {
	if err := checkKeys(dst); err != nil {
		return err
	}
	source, err := d.Get(ctx, src)
	if err != nil {
		return err
	}
	defer source.Close()
	return describe("copy to", dst, d.publish(dst, func(staged string) error {
		if os.Link(d.file(src), staged) == nil {
			return nil
		}
		return d.draft(staged, source) // not every file system has hard links
	}))
}

// Delete does not sync: an object that a power cut brings back is still whole, and nothing points at it.
func (d *directory) Delete(ctx context.Context, key string) error {
	_, err := d.Stat(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := os.Remove(d.file(key)); err != nil && !missing(err) {
		return describe("delete", key, err)
	}
	for folder := path.Dir(key); folder != "."; folder = path.Dir(folder) {
		if syscall.Rmdir(d.file(folder)) != nil {
			break
		}
		d.synced.Delete(folder)
	}
	return nil
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
