package terminal

import (
	"fmt"
	"io"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/tandem-fs/tandem/internal/job"
)

// quickBytes is the size of a file that is read before a bar could be.
const quickBytes = 8 << 20

// Reading returns a function that draws a bar for the bytes of a large file that have been read,
// and one that clears it. The bar clears itself when it is full. Without a terminal, both do nothing.
func Reading(out io.Writer, terminal bool) (show func(done, total int64), stop func()) {
	var (
		mu      sync.Mutex
		bar     *bars
		percent int64
	)
	hide := func() {
		if bar != nil {
			bar.close()
			bar = nil
		}
	}
	show = func(done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case !terminal || total < quickBytes || done >= total:
			hide()
		case bar == nil:
			bar, percent = newBars(out), -1
			fallthrough
		default:
			if now := 100 * done / total; now != percent {
				percent = now
				text := fmt.Sprintf("reading the data: %s of %s", humanize.Bytes(uint64(done)), humanize.Bytes(uint64(total)))
				bar.show(0, text, job.Progress{Done: done, Total: total})
			}
		}
	}
	return show, func() { show(0, 0) }
}
