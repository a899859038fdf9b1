package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

// A frameKey identifies a frame of some prepared data.
type frameKey string

// A Frame is a search.Frame as one learner sees it, with its rows listed in table order.
type Frame struct {
	// Problem has the training labels and weights, and no matrix.
	Problem learner.Problem
	// Scored lists the rows to predict, and Labels their classes.
	Scored, Labels []int32
	// LeaveOneOut is that of the search.Frame. Rows that do not train may be scored too.
	LeaveOneOut bool

	key frameKey
	// encodingKey identifies the features of the rows, which do not depend on their weights.
	encodingKey           frameKey
	scale                 string
	flagsMissing          bool
	encodeRows, trainRows []int32
}

// Frame lists a frame's rows. The zero learner sees them unscaled, and with no weights but their own.
func (d *Data) Frame(of search.Frame, l job.Learner) *Frame {
	balance, named := learn.ClassWeights(l)
	encodingKey := frameKey(fmt.Sprint(d.Spec.Data.Key, of, learn.Scale(l), learn.FlagsMissing(l)))
	key := frameKey(fmt.Sprint(encodingKey, d.Spec.Seed, balance, named))
	f, _ := cache.Get(d.Memory, key, func() (*Frame, int64, error) {
		f := &Frame{
			LeaveOneOut: of.LeaveOneOut, key: key, encodingKey: encodingKey,
			scale: learn.Scale(l), flagsMissing: learn.FlagsMissing(l),
			encodeRows: d.pick(of.Encode), trainRows: d.pick(of.Train), Scored: d.pick(of.Score),
		}
		if d.Rows.Weights != nil {
			f.trainRows = slices.DeleteFunc(f.trainRows, func(row int32) bool { return d.Rows.Weights[row] == 0 })
		}
		f.Problem = learner.Problem{Labels: d.labelsOf(f.trainRows), Classes: d.Classes(), Seed: d.Spec.Seed}
		f.Problem.Targets = d.targetsOf(f.trainRows)
		if d.Rows.Units != nil || d.Rows.Times != nil {
			f.Problem.Units = d.UnitsOf(f.trainRows)
		}
		f.Problem.Weights = d.weigh(f, balance, named)
		f.Labels = d.labelsOf(f.Scored)
		return f, int64(4*len(f.encodeRows) + 28*len(f.trainRows) + 8*len(f.Scored)), nil
	})
	return f
}

// Scored returns the rows that a split scores, frame after frame, and their classes.
func (d *Data) Scored(split search.Split) (rows []int32, truth metric.Truth) {
	for _, frame := range split.Frames() {
		own := d.pick(frame.Score)
		rows = append(rows, own...)
		truth.AddFold(d.labelsOf(own), d.targetsOf(own), foldNumber(frame))
	}
	return rows, truth
}

// TruthOf returns what is known of the rows that one frame scores.
func (d *Data) TruthOf(frame search.Frame) (truth metric.Truth) {
	rows := d.pick(frame.Score)
	truth.AddFold(d.labelsOf(rows), d.targetsOf(rows), foldNumber(frame))
	return truth
}

// foldNumber tells apart the scored rows of a job's frames. A part fits 16 bits, and none that is scored is 0.
func foldNumber(f search.Frame) int32 {
	return int32(f.Score.Partition)<<16 | int32(f.Score.Parts[0].From)
}

func (d *Data) pick(which search.Rows) []int32 {
	var rows []int32
	for row, part := range d.Rows.Partitions[which.Partition] {
		if !which.HasPart(int(part)) {
			continue
		}
		if which.Categories == nil || slices.Contains(which.Categories, d.CategoryOf(int32(row))) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// weigh returns each training row's own weight times its class's, or nil if there are neither.
func (d *Data) weigh(f *Frame, balance bool, named map[string]float64) []float64 {
	if d.Rows.Weights == nil && !balance && named == nil {
		return nil
	}
	p := f.Problem
	p.Weights = slices.Repeat([]float64{1}, len(f.trainRows))
	if d.Rows.Weights != nil {
		for i, row := range f.trainRows {
			p.Weights[i] = d.Rows.Weights[row]
		}
	}
	if p.Targets != nil {
		return p.Weights
	}
	priors := p.Priors()
	present := 0.0 // counts the classes that have rows
	for _, prior := range priors {
		present += math.Ceil(prior)
	}
	for i, label := range p.Labels {
		if balance {
			p.Weights[i] /= present * priors[label]
		} else {
			p.Weights[i] *= cmp.Or(named[d.Manifest.Header.Classes[label]], 1)
		}
	}
	return p.Weights
}

func (d *Data) labelsOf(rows []int32) []int32 {
	labels := make([]int32, len(rows))
	for i, row := range rows {
		labels[i] = d.Rows.Labels[row]
	}
	return labels
}

// targetsOf returns nil unless the job is one of regression.
func (d *Data) targetsOf(rows []int32) []float64 {
	if d.Rows.Targets == nil {
		return nil
	}
	targets := make([]float64, len(rows))
	for i, row := range rows {
		targets[i] = d.Rows.Targets[row]
	}
	return targets
}

// features are the training rows and the scored rows of some columns.
type features struct{ train, scored learner.Matrix }

func (f *Frame) encoder(column *table.Column) *encode.Encoder {
	encoder := encode.Fit(column, f.encodeRows, f.scale)
	if f.flags(column) {
		encoder.FlagMissing()
	}
	return encoder
}

// flags reports whether a column gets a feature that says where its number is missing.
func (f *Frame) flags(column *table.Column) bool {
	// A learner that sees the gaps in numbers itself cannot see those in categories.
	wanted := f.flagsMissing || f.scale == encode.Raw && column.Kind == table.Text
	return wanted && encode.HasGaps(column, f.encodeRows)
}

// encode overwrites dst with one column as the frame sees it.
func (f *Frame) encode(dst *features, column *table.Column) {
	encoder := f.encoder(column)
	encoder.Encode(&dst.train, f.trainRows)
	encoder.Encode(&dst.scored, f.Scored)
}
