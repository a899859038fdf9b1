//go:build !race

package scatter

import (
	"os"
	"regexp"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/tandem-fs/tandem/internal/sys/spill"
	"github.com/tandem-fs/tandem/learner"
)

// residentOfFiles returns the bytes of mapped files that the process has in memory.
func residentOfFiles(t *testing.T) (bytes int) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`Rss(?:File|Shmem):\s*(\d+)`).FindAllSubmatch(status, -1) {
		kB, _ := strconv.Atoi(string(match[1])) // the pattern admits only digits
		bytes += kB << 10
	}
	return bytes
}

func TestAWideMatrixIsEvictedWhileItIsTransposed(t *testing.T) {
	const rows, features = 200, 40_000
	x := &learner.Matrix{
		Offsets: []int32{0}, Columns: []int32{0, features},
		Indices: make([]int32, rows*features), Values: make([]float64, rows*features),
	}
	for row := range int32(rows) {
		x.Offsets = append(x.Offsets, (row+1)*features)
	}
	for entry := range x.Values {
		x.Indices[entry] = int32(entry % features)
		x.Values[entry] = float64(1 + entry)
	}
	synctest.Test(t, func(t *testing.T) { // whose clock stands still, so that the timer evicts nothing
		space := spill.New(1, t.TempDir())
		defer space.Close()
		before := residentOfFiles(t)
		vectors := transpose(x, space)
		if grown, all := residentOfFiles(t)-before, 8*rows*features; grown > all/2 {
			t.Errorf("%d of %d bytes are in memory", grown, all)
		}
		for feature, v := range vectors {
			for row, got := range v.values {
				if want := x.Values[row*features+feature]; got != want {
					t.Fatalf("feature %d has %v in row %d, want %v", feature, got, row, want)
				}
			}
		}
	})
}
