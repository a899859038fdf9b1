package estimate

import (
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
)

func TestCheckNamesAFigureThatIsEnough(t *testing.T) {
	data := &dataset.Manifest{
		RowsRef: blob.Ref{Size: 1 << 20},
		Shards:  []blob.Ref{{Size: 2 << 20}, {Size: 3 << 20}, {Size: 4 << 20}},
		Columns: []dataset.ColumnInfo{{Shard: 0}, {Shard: 0}, {Shard: 1}, {Shard: 2}},
	}
	spec := &job.Spec{
		Data: blob.Ref{Size: 100}, Classes: 4, Trials: []job.Trial{{ValidationRows: 1 << 18}},
		Groups: []job.Group{{Columns: []int{0, 1, 2}}, {Columns: []int{3}}},
	}
	// 1 MiB of labels, 5 of shards, 12 of scores, and the manifest.
	if err := CheckMemory(spec, data, 18<<20); err == nil || !strings.Contains(err.Error(), "needs 19 MiB") {
		t.Errorf("with 18 MiB: %v", err)
	}
	if err := CheckMemory(spec, data, 19<<20); err != nil {
		t.Errorf("with 19 MiB: %v", err)
	}
}
