package subset

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// rounding covers that of a metric of classes, which is counted in whole points.
const rounding = 1e-8

// folds scores predictions as scikit-learn does: each fold on its own, and more is better. It first moves every
// prediction towards the truth by the twin's slack, so no model within that slack can score higher.
type folds struct {
	metric metric.Metric
	twin   job.Twin
	truths []metric.Truth
	// variances are those of each fold's targets.
	variances []float64
	listed    metric.Predictions
}

func newFolds(data *fit.Data, split search.Split) *folds {
	f := &folds{metric: data.Spec.Scoring(), listed: metric.Predictions{Classes: data.Classes(), TiesByName: true}}
	if twin := data.Spec.Scorer.Twin; twin != nil {
		f.twin = *twin
	}
	for _, frame := range split.Frames() {
		truth := data.TruthOf(frame)
		f.truths = append(f.truths, truth)
		f.variances = append(f.variances, variance(truth.Targets))
	}
	return f
}

// rate returns the mean over the folds. It overwrites the predictions.
func (f *folds) rate(predictions []float64) float64 {
	var sum float64
	for i, truth := range f.truths {
		own := predictions[:len(truth.Labels)*f.listed.Classes]
		predictions = predictions[len(own):]
		if f.metric.Target == metric.Numbers {
			sum += f.rateNumbers(own, truth.Targets, f.variances[i])
		} else {
			sum += f.rateClasses(own, truth)
		}
	}
	mean := sum / float64(len(f.truths))
	if f.metric.IsLoss() {
		return min(mean, 0)
	}
	return min(mean, f.metric.High) // so that a perfect score ends a step
}

func (f *folds) rateNumbers(predicted, targets []float64, variance float64) float64 {
	var absolute, squared float64
	for row, target := range targets {
		miss := max(math.Abs(predicted[row]-target)-f.twin.Slack, 0)
		absolute += miss
		squared += float64(miss * miss)
	}
	rows := float64(len(targets))
	switch {
	case f.metric.Name == metric.MAE:
		return -absolute / rows
	case f.metric.Name == metric.R2:
		return 1 - squared/rows/variance
	case f.twin.Squared:
		return -squared / rows
	}
	return -math.Sqrt(squared / rows)
}

func (f *folds) rateClasses(probabilities []float64, truth metric.Truth) float64 {
	classes := f.listed.Classes
	for row, label := range truth.Labels {
		own := probabilities[row*classes:][:classes]
		for class := range own {
			own[class] -= f.twin.Slack
		}
		own[label] += 2 * f.twin.Slack
	}
	if f.metric.Name == metric.Accuracy {
		return accuracy(probabilities, truth.Labels, classes) + rounding
	}
	f.listed.Reset()
	f.listed.Add(truth, []metric.Posterior{metric.NewPosterior(probabilities, truth.Labels, classes)}, 0)
	value := f.metric.Of(&f.listed)
	if f.metric.IsLoss() {
		value = -value
	}
	if f.metric.Name == metric.MacroF1 && f.twin.Slack > 0 {
		value += f.blameAllowance()
	}
	return value + rounding
}

// accuracy is the usual metric, without the cost of listing the rows. The first of equal classes is predicted.
func accuracy(probabilities []float64, labels []int32, classes int) float64 {
	right := 0
	for row, label := range labels {
		own := probabilities[row*classes:][:classes]
		predicted := 0
		for class, p := range own {
			if p > own[predicted] {
				predicted = class
			}
		}
		if predicted == int(label) {
			right++
		}
	}
	return float64(right) / float64(len(labels))
}

// blameAllowance bounds what macro F1 gains if rows that are nearly tied between two wrong classes go to the other.
// A class of n rows that loses a false positive gains less than 1/n.
func (f *folds) blameAllowance() (allowance float64) {
	p := &f.listed
	sizes := make([]int, p.Classes)
	for _, row := range p.Rows {
		sizes[row.Label]++
	}
	for i, row := range p.Rows {
		rivals := slices.Clone(p.Probabilities[i*p.Classes:][:p.Classes])
		rivals[row.Label] = math.Inf(-1)
		rivals[row.Predicted] = math.Inf(-1)
		if row.Ahead > 0 && p.Probability(i, int(row.Predicted))-slices.Max(rivals) <= 2*f.twin.Slack {
			allowance += 1 / float64(p.Classes*sizes[row.Predicted])
		}
	}
	return allowance
}

func variance(values []float64) float64 {
	var mean, squares float64
	for _, value := range values {
		mean += value / float64(len(values))
	}
	for _, value := range values {
		squares += float64((value - mean) * (value - mean))
	}
	return squares / float64(len(values))
}
