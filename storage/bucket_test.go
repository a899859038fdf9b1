package storage

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// mockS3 points the environment at handler.
func mockS3(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_REGION", "eu-west-3")
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
	t.Setenv("AWS_SESSION_TOKEN", "token")
}

func TestOpenRefusesBadS3SettingsWithoutRepeatingThem(t *testing.T) {
	for _, c := range []struct{ url, variable, value, want string }{
		{"s3://id:hunter2@bucket/x", "AWS_REGION", "", "keys go in"},
		{"s3://bucket?secret=hunter2", "AWS_REGION", "", "keys go in"},
		{"s3://", "AWS_REGION", "", "s3://bucket/prefix"},
		{"s3://bucket/a/../b", "AWS_REGION", "", "prefix may hold"},
		{"s3://bucket", "AWS_ENDPOINT_URL", "http://id:hunter2@127.0.0.1", "AWS_ENDPOINT_URL must be"},
		{"s3://bucket", "AWS_ENDPOINT_URL", "http://id:hunter2/@127.0.0.1", "AWS_ENDPOINT_URL must be"},
		{"s3://bucket", "AWS_ENDPOINT_URL", "localhost:9000", "AWS_ENDPOINT_URL must be"},
		{"s3://bucket", "AWS_ACCESS_KEY_ID", "", "needs keys"},
	} {
		mockS3(t, func(http.ResponseWriter, *http.Request) { t.Error("Open sent a request") })
		t.Setenv(c.variable, c.value)
		if _, err := Open(c.url); err == nil || !strings.Contains(err.Error(), c.want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestPutIsSignedAsTheEnvironmentSaysAndResentWhole(t *testing.T) {
	var requests atomic.Int32
	mockS3(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if string(body) != "whole" || r.URL.Path != "/bucket/p/key" || r.Header.Get("Content-MD5") == "" ||
			r.Header.Get("X-Amz-Security-Token") != "token" ||
			!strings.Contains(r.Header.Get("Authorization"), "/eu-west-3/") {
			t.Errorf("got %q at %s with %v", body, r.URL, r.Header)
		}
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	must(t, put(t.Context(), mustOpen(t, "s3://bucket/p"), "key", "whole"))
	if n := requests.Load(); n != 2 {
		t.Errorf("%d requests, want 2", n)
	}
}

func TestFrozenDownloadFails(t *testing.T) {
	mockS3(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Last-Modified", time.Unix(0, 0).UTC().Format(http.TimeFormat))
		w.Header().Set("Content-Length", "10")
		_, _ = io.WriteString(w, "half")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	s, err := Open("s3://bucket", func(o *options) { o.StallLimit = 200 * time.Millisecond })
	must(t, err)
	if _, err := get(t.Context(), s, "key"); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v, want a timeout", err)
	}
}
