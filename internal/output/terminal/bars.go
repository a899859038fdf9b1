package terminal

import (
	"io"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/tandem-fs/tandem/internal/job"
)

const barWidth = 16

// bars has one bar for each run that is under way, and fills it anew with every step.
type bars struct {
	container *mpb.Progress
	runs      map[int]*bar
}

type bar struct {
	*mpb.Bar
	text atomic.Value
}

func newBars(terminal io.Writer) *bars {
	return &bars{mpb.New(mpb.WithOutput(terminal), mpb.WithRefreshRate(Interval), mpb.WithAutoRefresh()), map[int]*bar{}}
}

func (b *bars) show(run int, text string, p job.Progress) {
	if b.runs[run] == nil {
		fresh := &bar{}
		fresh.text.Store(text)
		caption := decor.Any(func(decor.Statistics) string { return fresh.text.Load().(string) })
		// A bar that starts without a total does not end when it is full.
		added, err := b.container.Add(0, mpb.BarStyle().Build(), mpb.BarWidth(barWidth), mpb.AppendDecorators(caption))
		if err != nil { // the terminal has gone
			return
		}
		fresh.Bar = added
		b.runs[run] = fresh
	}
	b.runs[run].text.Store(text)
	b.runs[run].SetTotal(p.Total, false)
	b.runs[run].SetCurrent(p.Done)
}

func (b *bars) remove(run int) {
	if bar := b.runs[run]; bar != nil {
		bar.Abort(true)
		delete(b.runs, run)
	}
}

func (b *bars) close() {
	for run := range b.runs {
		b.remove(run)
	}
	b.container.Wait()
}
