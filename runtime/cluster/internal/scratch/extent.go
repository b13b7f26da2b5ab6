package scratch

// Sections are small and requests are dear, so they are fetched an extent at a time.
func (f *file) extentBytes() int64 {
	inOneRequest := int64(len(f.Pages)) * firstRequest / f.Size
	return min(max(int64(len(f.Pages))/32, inOneRequest, firstRequest/pageBytes), 64) * pageBytes
}

// read fills data from the sections. It also starts to fetch what is likely to be read next:
// the same buckets of the neighbours, or else what follows.
func (f *file) read(data []byte, at int64, bucketed bool) error {
	for size := f.extentBytes(); len(data) > 0; {
		e := f.extent(at / size)
		if e.firstUse() {
			go f.readAhead(at, bucketed)
		}
		if err := e.wait(); err != nil {
			return err
		}
		n := copy(data, e.data[at%size:])
		data, at = data[n:], at+int64(n)
	}
	return nil
}

func (f *file) readAhead(at int64, bucketed bool) {
	if next := at/f.extentBytes() + 1; !bucketed && next*f.extentBytes() < f.end {
		f.extent(next)
	}
	if neighbours := f.object.Neighbours.Load(); bucketed && neighbours != nil {
		for _, o := range *neighbours {
			if other := o.open.Load(); other != nil && other.end > 0 {
				other.extent(int64(float64(at)/float64(f.end)*float64(other.end)) / other.extentBytes()) // buckets are about equal
			}
		}
	}
}

func (f *file) extent(number int64) *extent {
	from := number * f.extentBytes()
	to := min(from+f.extentBytes(), f.end)
	return f.object.store.Cache.get(extentKey{f.Copy, number}, to-from, func() ([]byte, error) {
		first, end := from/pageBytes, (to+pageBytes-1)/pageBytes
		stored, err := f.object.store.get(f.Copy, f.offsetOf(first), f.offsetOf(end))
		if err != nil {
			return nil, err
		}
		return f.expand(first, end, stored)
	})
}
