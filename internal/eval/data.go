package eval

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// decoded is the cache key of a stored object in its decoded form.
type decoded blob.Ref

// open loads what every task needs.
func (s *session) open() (err error) {
	s.manifest, err = cache.Get(s.memory, decoded(s.spec.Data), func() (*dataset.Manifest, int64, error) {
		manifest, err := dataset.ReadManifest(s.ctx, s.blobs, s.spec.Data)
		return manifest, s.spec.Data.Size, err
	})
	if err != nil {
		return err
	}
	s.rows, err = cache.Get(s.memory, decoded(s.manifest.RowsRef), func() (*dataset.Rows, int64, error) {
		rows, err := s.manifest.ReadRows(s.ctx, s.blobs)
		return rows, s.manifest.RowsRef.Size, err
	})
	if err != nil {
		return err
	}
	s.metric = s.spec.Scoring()
	if s.metric.SumsRanks() {
		s.points = s.metric.RankPoints(s.classes())
	}
	return nil
}

func (s *session) classes() int { return len(s.manifest.Header.Classes) }

func (s *session) column(index int) (*table.Column, error) {
	info := s.manifest.Columns[index]
	shard, err := cache.Get(s.memory, decoded(s.manifest.Shards[info.Shard]), func() ([]*table.Column, int64, error) {
		columns, err := s.manifest.ReadShard(s.ctx, s.blobs, info.Shard)
		var size int64
		for _, column := range columns {
			size += column.Bytes()
		}
		return columns, size, err
	})
	if err != nil {
		return nil, err
	}
	return shard[info.Index], nil
}

// columnsOf returns the columns of some groups in table order, each once.
func (s *session) columnsOf(groups []int) []int {
	var columns []int
	for _, group := range groups {
		columns = append(columns, s.spec.Groups[group].Columns...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}
