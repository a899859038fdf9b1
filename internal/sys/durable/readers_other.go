//go:build !unix

package durable

import "io/fs"

// inheritReaders has nothing to do where a file's readers are those of its folder.
func inheritReaders(string, fs.FileInfo) {}
