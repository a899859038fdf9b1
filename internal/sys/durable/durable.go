// Package durable writes files so that a crash leaves the old one or the new one.
package durable

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Write makes path hold data, by way of the file draft, which must be on the same file system.
func Write(path, draft string, data []byte) error {
	if err := Draft(draft, bytes.NewReader(data)); err != nil {
		return err
	}
	return Rename(draft, path)
}

// Draft writes all of source to a file and syncs it, ready to be renamed.
func Draft(path string, source io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, source); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Rename moves a file that has been synced, and syncs its new name.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(to))
}

// SyncFolder makes the names in a folder durable.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
