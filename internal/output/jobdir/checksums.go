package jobdir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrDamaged marks a file that is not as Tandem wrote it.
var ErrDamaged = errors.New("is damaged, or has been changed since Tandem wrote it")

// checksums holds the SHA-256 of files, by their names in a job's folder.
type checksums map[string]string

func checksumOf(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// String has the form that sha256sum checks.
func (c checksums) String() string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&lines, "%s  %s\n", c[name], name)
	}
	return lines.String()
}

// loadChecksums returns none for a folder of an earlier release, or one that was copied without its state.
func (d *Dir) loadChecksums() checksums {
	text, _ := os.ReadFile(d.state(sumsFile))
	sums := checksums{}
	for line := range strings.Lines(string(text)) {
		if sum, name, ok := strings.Cut(strings.TrimSpace(line), "  "); ok {
			sums[name] = sum
		}
	}
	return sums
}

// ReadFile returns a file of a job's folder, named with forward slashes. If the folder has a checksum
// for it that does not match, the error is ErrDamaged and says how to restore the file.
func ReadFile(dir, name string) ([]byte, error) {
	d := &Dir{path: dir}
	text, err := os.ReadFile(d.file(name))
	if err != nil {
		return nil, err
	}
	if want, listed := d.loadChecksums()[name]; listed && want != checksumOf(text) {
		return nil, fmt.Errorf("%s %w: %s", d.file(name), ErrDamaged, d.wayToRestore())
	}
	return text, nil
}

// ReadModel is ReadFile for a model that is named by its path, in a job's folder or anywhere else.
func ReadModel(path string) ([]byte, error) {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil || filepath.Base(folder) != modelsDir {
		return os.ReadFile(path)
	}
	return ReadFile(filepath.Dir(folder), modelsDir+"/"+filepath.Base(path))
}

func (d *Dir) wayToRestore() string {
	if _, err := os.Stat(d.Log()); errors.Is(err, fs.ErrNotExist) {
		return "repeat the tandem fetch or tandem run that made the folder"
	}
	return ResumeCommand(d.path) + " writes it again"
}
