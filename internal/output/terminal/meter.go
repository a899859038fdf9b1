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
		if !terminal || total < quickBytes || done >= total {
			hide()
			return
		}
		now := 100 * done / total
		if bar == nil {
			bar = newBars(out)
		} else if now == percent {
			return
		}
		percent = now
		read, size := humanize.Bytes(uint64(done)), humanize.Bytes(uint64(total))
		bar.show(0, fmt.Sprintf("reading the data: %s of %s", read, size), job.Progress{Done: done, Total: total})
	}
	return show, func() { show(0, 0) }
}
