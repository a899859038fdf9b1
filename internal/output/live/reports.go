package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"time"

	"connectrpc.com/connect"
	"golang.org/x/sync/semaphore"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/output/report"
	"github.com/tandem-fs/tandem/internal/output/summary"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// These bound the memory that reports take in a coordinator, however many people ask for them.
const (
	// mostReportBytes bounds the stored figures that a report is drawn from, and the drawn files that are kept.
	mostReportBytes = 32 << 20
	// mostReportRows bounds the rows of its tables, which take up to 5 KB each while they are drawn.
	mostReportRows = 50_000
	// reportReaders is how many files are drawn or sent at once, and sendTimeout how long each may take.
	reportReaders = 2
	sendTimeout   = time.Minute
)

// filePolicy is the report's own, for its page and for a figure that is opened by itself.
const filePolicy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; " +
	"frame-ancestors 'none'"

var errTooLarge = errors.New("the job's results are too large to show from here")

// An openFunc opens one of a job's files, by its path in the job's folder. Flags are the reader's clusterFlags.
type openFunc func(ctx context.Context, id, name, flags string) (io.Reader, error)

// A fileServer serves the report and the files that it links to.
type fileServer struct {
	open    openFunc
	sending *semaphore.Weighted
}

func newFileServer(open openFunc) fileServer {
	return fileServer{open, semaphore.NewWeighted(reportReaders)}
}

func (s fileServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := detach(r, sendTimeout)
	defer cancel()
	if s.sending.Acquire(ctx, 1) != nil {
		http.Error(w, "Other reports are being drawn. Reload this page in a moment.", http.StatusServiceUnavailable)
		return
	}
	defer s.sending.Release(1)
	id, name := r.PathValue("job"), r.PathValue("file")
	file, err := s.open(ctx, id, name, clusterFlags(r))
	switch {
	case errors.Is(err, fs.ErrNotExist), connect.CodeOf(err) == connect.CodeNotFound:
		http.Error(w, "There is no such file. Its job may be unfinished, or deleted.", http.StatusNotFound)
		return
	case errors.Is(err, errTooLarge):
		http.Error(w, err.Error(), http.StatusInsufficientStorage)
		return
	case err != nil:
		unavailable(w, err)
		return
	}
	if closer, ok := file.(io.Closer); ok {
		defer closer.Close()
	}
	w.Header().Set("Content-Security-Policy", filePolicy)
	setType(w, path.Ext(name))
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(sendTimeout)) // both of HTTP's versions can
	_, _ = io.Copy(w, file)                                                         // it fails only if the browser has gone
}

// A drafter draws the report of a job from what its coordinator has, whether or not the job has ended.
type drafter struct {
	*reader
	release string
	// place says where the reader of a job's report finds its folder.
	place func(id, flags string) summary.Place
	drawn *cache.Cache
}

func newDrafter(r *reader, release string, place func(id, flags string) summary.Place) drafter {
	return drafter{r, release, place, cache.New(mostReportBytes)}
}

// onCluster is the place of a job that has yet to be fetched.
func onCluster(id, flags string) summary.Place { return summary.OnCluster(id, id, flags) }

func (d drafter) open(ctx context.Context, id, name, flags string) (io.Reader, error) {
	spec, status, err := d.look(ctx, id)
	if err != nil {
		return nil, err
	}
	files, err := d.files(ctx, id, d.place(id, flags), spec, status)
	if err != nil {
		return nil, err
	}
	content, found := files[name]
	if !found {
		return nil, fs.ErrNotExist
	}
	return bytes.NewReader(content), nil
}

func (d drafter) files(
	ctx context.Context, id string, at summary.Place, spec *job.Spec, status job.Status,
) (map[string][]byte, error) {
	if spec.Scorer != nil {
		return nil, fs.ErrNotExist
	}
	if storedBytes(status) > mostReportBytes {
		return nil, tooLarge(at)
	}
	key := id + " " + at.Fetch // no reader gets commands with an address that another one gave
	return cache.GetVersion(d.drawn, key, version(status), func() (map[string][]byte, int64, error) {
		files, err := d.draw(ctx, at, spec, status, d.client.Blobs(id))
		var size int64
		for _, content := range files {
			size += int64(len(content))
		}
		return files, size, err
	})
}

func tooLarge(at summary.Place) error {
	return fmt.Errorf("%w. This writes its report: %s", errTooLarge, summary.WhileUnfinished(at)[0].Line)
}

func (d drafter) draw(
	ctx context.Context, at summary.Place, spec *job.Spec, status job.Status, blobs blob.Getter,
) (map[string][]byte, error) {
	gathered, err := report.Gather(ctx, spec, status, blobs)
	if err != nil {
		return nil, err
	}
	if gathered.Rows() > mostReportRows {
		return nil, tooLarge(at)
	}
	gathered.Place = at
	gathered.Stats.Seconds = status.Worked.Seconds()
	files, err := gathered.Files(d.release)
	if err != nil || !status.Ended() { // a result would count the unfinished runs as failed
		return files, err
	}
	results, err := jobdir.ResultFiles(gathered.Result, gathered.Details)
	maps.Copy(files, results)
	return files, err
}

func storedBytes(status job.Status) (size int64) {
	for _, run := range status.Runs {
		if run.Output != nil {
			size += run.Output.Figures.Size
		}
	}
	return size
}

// version changes whenever a report would.
func version(status job.Status) string {
	var answers, finished, failed int
	for _, run := range status.Runs {
		answers += run.Answers
		if run.Output != nil {
			finished++
		} else if run.Ended() {
			failed++
		}
	}
	return fmt.Sprint(status.State, " ", answers, finished, failed)
}
