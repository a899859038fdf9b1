package metric

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

func cardOf(classes int, labels []int32, probabilities ...float64) *Card {
	c := &Card{Classes: classes}
	c.Add(labels, []Ballot{NewBallot(probabilities, labels, classes)}, 0)
	return c
}

func TestMetricsOnAWorkedExample(t *testing.T) {
	// The predictions are 0, 1, 1, 0 (a lost tie) and 2, at the ranks 1, 2, 1, 2 and 1. Class 3 never occurs.
	card := cardOf(4, []int32{0, 0, 1, 1, 2},
		0.7, 0.2, 0.1, 0,
		0.3, 0.5, 0.2, 0,
		0.1, 0.8, 0.1, 0,
		0.4, 0.4, 0.2, 0,
		0.3, 0.1, 0.6, 0)
	for name, want := range map[string]float64{
		MRR:              4.0 / 5,
		Accuracy:         3.0 / 5,
		BalancedAccuracy: (0.5 + 0.5 + 1) / 3,
		MacroF1:          (0.5 + 0.5 + 1) / 3,
		LogLoss:          -math.Log(0.7*0.3*0.8*0.4*0.6) / 5,
		ROCAUC:           (4.5/6 + 5.0/6 + 1) / 3,
	} {
		if got := (Metric{Name: name}).Of(card); math.Abs(got-want) > 1e-7 {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if got := (Metric{ROCAUC, new(0)}).Of(card); math.Abs(got-4.5/6) > 1e-7 {
		t.Errorf("the area of class 0 is %v", got)
	}
}

func TestMetricsOfARowThatWasRuledOut(t *testing.T) {
	card := cardOf(2, []int32{0}, 0, 1)
	if loss := (Metric{Name: LogLoss}); loss.Points(card) <= 0 || math.Abs(loss.Of(card)-15*math.Ln10) > 1e-6 {
		t.Errorf("the log loss is %v", loss.Of(card))
	}
	if got := (Metric{Name: ROCAUC}).Of(card); got != 0.5 {
		t.Errorf("the area of one class alone is %v", got)
	}
}

func TestThePlainSweepAgreesWithTheVote(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		classes, labels := 2+r.IntN(5), make([]int32, 1+r.IntN(30))
		for row := range labels {
			labels[row] = r.Int32N(int32(classes))
		}
		var ballots [2]Ballot
		for i := range ballots {
			probabilities := make([]float64, len(labels)*classes)
			for j := range probabilities {
				probabilities[j] = float64(r.IntN(8)) / 8
			}
			ballots[i] = NewBallot(probabilities, labels, classes)
		}
		m := Metric{Name: Names[seed%2]}
		points, _ := vote.NewPoints(m.Name, classes)
		wantScore, wantAlpha := points.Reference(ballots[0].margins, ballots[1].margins)
		if score, alpha := m.Sweep(&Card{Classes: classes}, labels, ballots[0], ballots[1]); score != wantScore || alpha != wantAlpha {
			t.Fatalf("seed %d: got %d at %d, want %d at %d", seed, score, alpha, wantScore, wantAlpha)
		}
	}
}
