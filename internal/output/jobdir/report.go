package jobdir

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"github.com/tandem-fs/tandem/storage"
)

// WriteReport puts the tables in a job's folder, and then the page. It needs no lock. The tables are many
// and are not synced: if a crash cuts one short, the results do not count as delivered.
func WriteReport(ctx context.Context, path string, page []byte, tables map[string][]byte) error {
	if err := os.MkdirAll(filepath.Join(path, tablesDir), 0o777); err != nil {
		return err
	}
	for name, text := range tables {
		if err := os.WriteFile(filepath.Join(path, tablesDir, name), text, 0o666); err != nil {
			return err
		}
	}
	folder, err := storage.Open(path)
	if err != nil {
		return err
	}
	return folder.Put(ctx, ReportFile, bytes.NewReader(page), int64(len(page)))
}
