package estimate

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
)

// CheckMemory refuses a job whose smallest task needs more than budget bytes, and gives the figure.
func CheckMemory(spec *job.Spec, data *dataset.Manifest, budget int64) error {
	const mebibyte = 1 << 20
	need := smallestTask(spec, data)
	if need <= budget {
		return nil
	}
	return fmt.Errorf("the job's smallest task needs %d MiB of memory and the budget is %s: "+
		"raise --memory, or use fewer rows or smaller groups",
		(need+mebibyte-1)/mebibyte, humanize.IBytes(uint64(budget)))
}

// smallestTask is what scoring the largest group alone holds at once: the manifest, the labels,
// the group's shards, and a probability and a margin for each validation row and class.
func smallestTask(spec *job.Spec, data *dataset.Manifest) int64 {
	const bytesPerScore = 8 + 4
	var shards, scores int64
	for _, group := range spec.Groups {
		shards = max(shards, shardBytes(data, group.Columns))
	}
	for _, trial := range spec.Trials {
		scores = max(scores, int64(trial.ValidationRows)*int64(spec.Classes))
	}
	return spec.Data.Size + data.RowsRef.Size + shards + bytesPerScore*scores
}

// shardBytes returns the size of the shards that hold some ascending columns.
func shardBytes(data *dataset.Manifest, columns []int) (size int64) {
	last := -1
	for _, column := range columns {
		if shard := data.Columns[column].Shard; shard != last {
			size += data.Shards[shard].Size
			last = shard
		}
	}
	return size
}
