package jobdir

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// MarkDelivered notes that the result files are complete. The note is not synced:
// without it they are merely written again.
func (d *Dir) MarkDelivered() error {
	list, err := d.listResults()
	if err != nil {
		return err
	}
	return d.writeUnsynced(d.state(listFile), []byte(list))
}

// Delivered reports whether the result files are still those of MarkDelivered.
func (d *Dir) Delivered() bool {
	noted, err := os.ReadFile(d.state(listFile))
	if err != nil {
		return false
	}
	list, err := d.listResults()
	return err == nil && list == string(noted)
}

func (d *Dir) listResults() (string, error) {
	var list strings.Builder
	for _, root := range results {
		err := fs.WalkDir(os.DirFS(d.path), root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				fmt.Fprintln(&list, name, info.Size(), info.ModTime().UnixNano())
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return list.String(), nil
}
