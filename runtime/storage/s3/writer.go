package s3

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/storage"
)

const (
	// An upload has at most 10,000 parts, so their size doubles after each thousand.
	firstPartBytes = 8 << 20
	leastPartBytes = 5 << 20 // that S3 takes
	partsAtOnce    = 4

	// markHeader tells an object of this upload from any other at its key.
	markHeader = "Rddc-Upload"
)

// A writer is a multipart upload, however small the file, since nobody sees one of those
// before it is completed.
type writer struct {
	*system
	path, bucket, key string
	mark, upload      string
	committed         bool

	budget  *spill.Budget
	first   int // the size of the first parts
	pending []byte
	parts   []*minio.CompletePart
	sending *errgroup.Group
	failed  context.Context // ends when a part has failed
}

func (s *system) Create(path string) (storage.Writer, error) {
	w := &writer{system: s, path: path, mark: storage.RandomName()}
	w.bucket, w.key = split(path)
	w.sending, w.failed = errgroup.WithContext(s.ctx)
	w.sending.SetLimit(partsAtOnce)
	if w.budget, w.first = spill.In(s.ctx).Budget, firstPartBytes; !w.fits(firstPartBytes) {
		w.first = leastPartBytes
	}
	return w, nil
}

// fits reports whether the memory limit lets parts of a size be sent while the next is filled.
func (w *writer) fits(size int) bool { return w.budget.Fits((partsAtOnce + 1) * size) }

func (w *writer) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		size := w.first << (len(w.parts) / 1000)
		room := size - len(w.pending)
		n := min(room, len(rest))
		if len(w.pending)+n > cap(w.pending) && (len(w.parts) > 0 || len(w.pending)+n > size/8) {
			w.pending = append(make([]byte, 0, size), w.pending...)
		}
		if w.pending, rest = append(w.pending, rest[:n]...), rest[n:]; n == room {
			if err := w.send(); err != nil {
				return 0, err
			}
		}
	}
	return len(data), nil
}

func (w *writer) send() (err error) {
	if w.failed.Err() != nil {
		return context.Cause(w.failed)
	}
	if w.upload == "" {
		options := minio.PutObjectOptions{UserMetadata: map[string]string{markHeader: w.mark}}
		if w.upload, err = w.NewMultipartUpload(w.ctx, w.bucket, w.key, options); err != nil {
			return w.explain(w.path, err)
		}
	}
	data, part := w.pending, &minio.CompletePart{PartNumber: len(w.parts) + 1}
	w.parts, w.pending = append(w.parts, part), nil
	sent := make(chan struct{})
	w.sending.Go(func() error {
		defer close(sent)
		ctx, cancel := context.WithTimeout(w.failed, patience)
		defer cancel()
		stored, err := w.PutObjectPart(ctx, w.bucket, w.key, w.upload, part.PartNumber, bytes.NewReader(data), int64(len(data)), minio.PutObjectPartOptions{})
		part.ETag = stored.ETag
		return w.explain(w.path, err)
	})
	if !w.fits(len(data)) {
		<-sent
	}
	return nil
}

func (w *writer) Close() (err error) {
	if len(w.pending) > 0 {
		err = w.send()
	}
	if sendErr := w.sending.Wait(); sendErr != nil {
		return sendErr
	}
	return err
}

func (w *writer) Commit() (err error) {
	if w.upload == "" { // not all servers take an empty part
		_, err = w.PutObject(w.ctx, w.bucket, w.key, bytes.NewReader(nil), 0, "", "", minio.PutObjectOptions{})
		return w.explain(w.path, err)
	}
	var parts []minio.CompletePart
	for _, part := range w.parts {
		parts = append(parts, *part)
	}
	if _, err = w.CompleteMultipartUpload(w.ctx, w.bucket, w.key, w.upload, parts, minio.PutObjectOptions{}); err != nil {
		// It may be only the answer that was lost, and then the retry found no such upload.
		if info, _ := w.StatObject(w.ctx, w.bucket, w.key, minio.StatObjectOptions{}); info.UserMetadata[markHeader] == w.mark {
			err = nil
		}
	}
	w.committed = err == nil
	return w.explain(w.path, err)
}

// Abort also works once the job has been cancelled, which is when it is most needed.
func (w *writer) Abort() error {
	if w.committed || w.upload == "" {
		return nil
	}
	_ = w.sending.Wait()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), 3*time.Second)
	defer cancel()
	err := w.AbortMultipartUpload(ctx, w.bucket, w.key, w.upload)
	if minio.ToErrorResponse(err).Code == minio.NoSuchUpload || errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return w.explain(w.path, err)
}
