// Package fit trains a job's learners on its prepared data and predicts rows by them. It scores nothing.
//
// Open loads the Data. A Fitter makes Predictors of it, each of which predicts one split's rows by any
// selection: from cached terms if the learner implements fast.Learner, and otherwise by fitting it anew.
package fit

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// Data is a job's prepared data. Columns are read when they are first needed, through the cache.
// It serves one thread.
type Data struct {
	Spec     *job.Spec
	Manifest *dataset.Manifest
	Rows     *dataset.Rows
	Blobs    blob.Store
	Memory   *cache.Cache

	// shard holds the columns of the shard that was read last, which the next column is likely to be in.
	shard      []*table.Column
	shardIndex int
}

// decoded is the cache key of a stored object in its decoded form.
type decoded blob.Ref

// Open loads what every task needs.
func Open(ctx context.Context, spec *job.Spec, blobs blob.Store, memory *cache.Cache) (*Data, error) {
	manifest, err := cache.Get(memory, decoded(spec.Data), func() (*dataset.Manifest, int64, error) {
		manifest, err := dataset.ReadManifest(ctx, blobs, spec.Data)
		return manifest, spec.Data.Size, err
	})
	if err != nil {
		return nil, err
	}
	rows, err := cache.Get(memory, decoded(manifest.RowsRef), func() (*dataset.Rows, int64, error) {
		rows, err := manifest.ReadRows(ctx, blobs)
		return rows, manifest.RowsRef.Size, err
	})
	if err != nil {
		return nil, err
	}
	return &Data{Spec: spec, Manifest: manifest, Rows: rows, Blobs: blobs, Memory: memory}, nil
}

// Classes returns the number of classes, which is 1 in regression.
func (d *Data) Classes() int { return d.Manifest.Header.Outputs() }

// CategoryOf returns a row's category, or −1 if it has none.
func (d *Data) CategoryOf(row int32) int {
	if d.Rows.Categories == nil {
		return -1
	}
	return int(d.Rows.Categories[row])
}

// Column returns one of the prepared columns.
func (d *Data) Column(ctx context.Context, index int) (*table.Column, error) {
	info := &d.Manifest.Columns[index]
	if d.shard != nil && d.shardIndex == info.Shard {
		return d.shard[info.Index], nil
	}
	shard, err := cache.Get(d.Memory, d.shardKey(index), func() ([]*table.Column, int64, error) {
		columns, err := d.Manifest.ReadShard(ctx, d.Blobs, info.Shard)
		var size int64
		for _, column := range columns {
			size += column.Bytes()
		}
		return columns, size, err
	})
	if err != nil {
		return nil, err
	}
	d.shard = shard
	d.shardIndex = info.Shard
	return shard[info.Index], nil
}

func (d *Data) shardKey(column int) decoded {
	return decoded(d.Manifest.Shards[d.Manifest.Columns[column].Shard])
}

// ColumnsOf returns the columns of some groups in table order, each once.
func (d *Data) ColumnsOf(groups []int) []int {
	columns := make([]int, 0, len(groups))
	for _, group := range groups {
		columns = append(columns, d.Spec.Groups[group].Columns...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// SpecKey returns the spec's digest, for cache keys that hold numbers of groups or learners: those mean
// something within one spec only. It is cached, being too slow to work out for every task.
func (d *Data) SpecKey() string {
	digest, _ := cache.Get(d.Memory, d.Spec, func() (string, int64, error) {
		return d.Spec.Digest(), int64(100 * len(d.Spec.Groups)), nil // the key keeps the spec alive
	})
	return digest
}
