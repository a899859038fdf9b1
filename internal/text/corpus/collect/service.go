package collect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// DefaultInterval makes 24 requests a minute, safely under the 30 that the Wayback Machine allows.
const DefaultInterval = 2500 * time.Millisecond

const (
	attempts       = 4
	requestTimeout = 2 * time.Minute
	maxReply       = 32 << 20
	// longestWait is the longest Retry-After that is waited for. A service that asks for more is abandoned.
	longestWait = 15 * time.Minute
	// shortestRest follows a 429. The Wayback Machine bans a client that asks on for a minute after one.
	shortestRest = time.Minute
	// maxFailuresInARow is how many lookups may fail in a row before a service is abandoned.
	maxFailuresInARow = 5
)

var (
	errForbidden = errors.New("403 Forbidden")
	errTooMany   = errors.New("429 Too Many Requests")
	errRedirect  = errors.New("which is not followed; name the endpoint itself")
)

// A Service is one endpoint, asked one request at a time. It uses no proxy and follows no
// redirect, so no other address is ever contacted.
type Service struct {
	endpoint *url.URL
	interval time.Duration
	client   *http.Client
	header   http.Header
	// scope is the part of the address that the answers depend on, which the cache must keep apart.
	scope string
	// limited is the error of a 429 that names no pause, if resting would not cure it.
	limited error
	// pause is the time to let pass before the next request, and sleep lets it pass.
	pause time.Duration
	sleep func(context.Context, time.Duration) error

	failures int
	// abandoned says why the service is asked no more.
	abandoned error
}

// newService returns a service whose requests are at least interval apart.
func newService(address string, interval time.Duration) (*Service, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Hostname() == "" {
		return nil, errors.New("give a URL that starts with http:// or https://")
	}
	header := http.Header{"User-Agent": {"tandem-collect"}}
	return &Service{endpoint: endpoint, interval: interval, header: header, sleep: sleep, client: &http.Client{
		Transport:     &http.Transport{},
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// get returns the body of a reply. It tries again after transient errors, with doubling pauses.
func (s *Service) get(ctx context.Context, params url.Values) ([]byte, error) {
	endpoint := *s.endpoint
	query := endpoint.Query()
	maps.Copy(query, params)
	endpoint.RawQuery = query.Encode()
	for attempt := 1; ; attempt++ {
		if err := s.sleep(ctx, s.pause); err != nil {
			return nil, err
		}
		s.pause = s.interval
		body, transient, err := s.try(ctx, endpoint.String())
		if s.pause > max(longestWait, s.interval) {
			s.abandoned = fmt.Errorf("%w, and it asks for a pause of %v", err, s.pause.Round(time.Second))
			return nil, s.abandoned
		}
		if !transient || attempt == attempts {
			if errors.Is(err, errTooMany) { // to ask on would only prolong the refusal
				s.abandoned = err
			}
			return body, err
		}
		if errors.Is(err, errTooMany) {
			s.pause = max(s.pause, shortestRest<<(attempt-1))
		}
		s.pause = max(s.pause, s.interval<<attempt)
	}
}

func (s *Service) try(ctx context.Context, address string) (body []byte, transient bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, false, err
	}
	request.Header = s.header
	reply, err := s.client.Do(request)
	if err != nil {
		return nil, true, errors.Unwrap(err) // without the URL, which may hold a key
	}
	defer reply.Body.Close()
	code := reply.StatusCode
	if code == http.StatusOK {
		body, err = io.ReadAll(io.LimitReader(reply.Body, maxReply+1))
		if len(body) > maxReply {
			return nil, false, fmt.Errorf("the reply is over %d MiB", maxReply>>20)
		}
		return body, err != nil, err
	}
	asked := retryAfter(reply.Header.Get("Retry-After"))
	s.pause = max(s.pause, asked)
	err = fmt.Errorf("%d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusForbidden:
		err = errForbidden
	case code == http.StatusTooManyRequests && asked == 0 && s.limited != nil:
		return nil, false, s.limited
	case code == http.StatusTooManyRequests:
		err = errTooMany
	case code/100 == 3:
		err = fmt.Errorf("%w, %w", err, errRedirect)
	}
	return nil, code == http.StatusTooManyRequests || code/100 == 5, err
}

// retryAfter reads a number of seconds or a date.
func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // 0 for nonsense, and the largest for too much
	return time.Duration(seconds) * time.Second
}

// record counts the failures in a row. A page that the archive withholds is no fault of the service.
func (s *Service) record(err error) {
	if err == nil || errors.Is(err, errWithheld) {
		s.failures = 0
		return
	}
	s.failures++
	if s.failures == maxFailuresInARow && s.abandoned == nil {
		s.abandoned = fmt.Errorf("%d lookups in a row failed, the last with: %w", maxFailuresInARow, err)
	}
}
