package durable

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// The permissions of users who are neither the owner nor in the group.
const othersRead, othersEnter = 0o004, 0o001

// Exposes reports whether an ordinary file at out could have readers that one of the inputs lacks.
// What is made of such inputs should be Private. An input that is no local file counts as closed to others.
func Exposes(out string, inputs ...string) bool {
	sheltering := foldersAbove(out)
	return slices.ContainsFunc(inputs, func(input string) bool {
		return !allows(input, othersRead) || slices.ContainsFunc(foldersAbove(input), func(folder string) bool {
			return !allows(folder, othersEnter) && !slices.Contains(sheltering, folder)
		})
	})
}

func allows(path string, permission fs.FileMode) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&permission != 0
}

// foldersAbove lists the real folders that lead to a path, which need not exist yet.
func foldersAbove(path string) (folders []string) {
	path, _ = filepath.Abs(path) // it fails only without a working folder, where no relative path opens
	resolved, err := filepath.EvalSymlinks(path)
	for err != nil && filepath.Dir(path) != path {
		path = filepath.Dir(path)
		resolved, err = filepath.EvalSymlinks(path)
		if err == nil {
			folders = append(folders, resolved)
		}
	}
	for filepath.Dir(resolved) != resolved {
		resolved = filepath.Dir(resolved)
		folders = append(folders, resolved)
	}
	return folders
}

// MakePrivateFolder makes a folder that only its owner may enter, or closes one that is there.
func MakePrivateFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	_ = os.Chmod(path, 0o700) // some file systems have no modes to change
	return nil
}
