package live

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job/result"
)

func TestNoReportIsDrawnFromMoreThanTheBound(t *testing.T) {
	spec, status, _ := finished(t, "mrr", finding{}, finding{})
	for _, run := range status.Runs {
		run.Output.Figures.Size = mostReportBytes/2 + 1
	}
	// It has no client, so it cannot have read anything.
	_, err := newDrafter(&reader{}, "v0", onCluster).files(t.Context(), "big", onCluster("big", ""), spec, status)
	if !errors.Is(err, errTooLarge) || !strings.Contains(err.Error(), "tandem fetch big") {
		t.Errorf("got %v", err)
	}
}

func TestNoReportIsDrawnOfSmallFiguresThatMakeManyRows(t *testing.T) {
	spec, status, blobs := finished(t, "mrr", finding{})
	stored := result.Stored{Format: result.Format}
	stored.Details.Validation.Confusion = make([][3]int, mostReportRows)
	text, err := json.Marshal(stored)
	if err == nil {
		status.Runs[0].Output.Figures, err = blobs.Put(t.Context(), blob.Outputs, text)
	}
	if err == nil {
		_, err = newDrafter(&reader{}, "v0", onCluster).draw(t.Context(), onCluster("big", ""), spec, status, blobs)
	}
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
