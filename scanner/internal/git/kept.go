package git

import "sync"

// mostKeptBytes is enough for the versions of most projects' memory files.
const mostKeptBytes = 4 << 20

// kept holds the objects that were read first. Those are the versions of the memory files,
// which both the search for secrets and the dating of lines ask for.
type kept struct {
	mutex sync.Mutex
	byID  map[string]string
	bytes int
}

func (k *kept) get(id string) (content string, ok bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	content, ok = k.byID[id]
	return content, ok
}

func (k *kept) put(id, content string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.byID == nil {
		k.byID = map[string]string{}
	}
	if _, known := k.byID[id]; !known && k.bytes+len(content) <= mostKeptBytes {
		k.byID[id], k.bytes = content, k.bytes+len(content)
	}
}
