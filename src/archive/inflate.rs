//! Inflates gzip members ahead of their reader, on other threads.
//!
//! A member's length is not stored, so the input is cut where it looks like a gzip header. The reader
//! uses a member only if it starts exactly at the reader's position and has passed its checksum. It
//! inflates everything else itself, so a wrong guess or a corrupt member changes no result.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use flate2::{Decompress, FlushDecompress, Status};

use super::buffer::Buffer;

pub(super) const GZIP_HEADER_BYTES: usize = 10;

/// The input of a job ends at the first header after the minimum. A longer member is left to the reader.
const MIN_JOB_BYTES: usize = 64 << 10;
const MAX_JOB_BYTES: usize = 1 << 20;

/// A job ends at this much output, and leaves its other members to the reader.
const MAX_OUTPUT_BYTES: usize = 8 << 20;

/// Decompression that any thread can do for an [`InputStream`](super::InputStream).
///
/// A stream from [`InputStream::with_queue`](super::InputStream::with_queue) adds a job for each run
/// of gzip members ahead of it, and does the jobs that no other thread has taken when it needs them.
/// A clone is the same queue.
#[derive(Clone, Debug)]
pub struct InflateQueue {
    jobs: Arc<Mutex<VecDeque<Weak<Job>>>>,
    max_job_count: usize,
}

impl InflateQueue {
    /// A queue whose streams each read up to `max_job_count` jobs ahead. A job holds at most 1 MiB of
    /// input and 8 MiB of output. With 0, nothing is read ahead.
    pub fn new(max_job_count: usize) -> Self {
        Self { jobs: Arc::default(), max_job_count }
    }

    /// Whether no job is waiting.
    pub fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    /// Does the oldest waiting job, if there is one.
    pub fn run_job(&self) {
        let job = self.lock().pop_front();
        if let Some(job) = job.as_ref().and_then(Weak::upgrade) {
            job.get_output();
        }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Weak<Job>>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug)]
struct Job {
    /// The offset of `input` in the compressed stream.
    offset: u64,
    input: Vec<u8>,
    output: OnceLock<Output>,
}

#[derive(Debug, Default)]
struct Output {
    bytes: Vec<u8>,
    /// The input range and the output range of each complete and valid member.
    members: Vec<(Range<usize>, Range<usize>)>,
}

impl Job {
    fn end_offset(&self) -> u64 {
        self.offset + self.input.len() as u64
    }

    /// Inflates the input, or waits for the thread that is doing so.
    fn get_output(&self) -> &Output {
        self.output.get_or_init(|| {
            let mut output =
                Output { bytes: Vec::with_capacity(self.input.len() * 6), members: Vec::new() };
            let mut end = 0;
            while output.bytes.len() < MAX_OUTPUT_BYTES
                && let Some(gap) = find_gzip_header(&self.input[end..])
            {
                let (start, output_start) = (end + gap, output.bytes.len());
                let (read_count, is_valid) =
                    inflate_member(&self.input[start..], &mut output.bytes);
                end = start + read_count.max(1);
                if is_valid {
                    output.members.push((start..end, output_start..output.bytes.len()));
                }
            }
            output
        })
    }
}

/// Appends the member at the start of `input` to `output`. Returns the number of bytes read, and
/// whether the member is complete and valid.
fn inflate_member(input: &[u8], output: &mut Vec<u8>) -> (usize, bool) {
    let mut decoder = Decompress::new_gzip(15);
    loop {
        let rest = &input[decoder.total_in() as usize..];
        let status = decoder.decompress_vec(rest, output, FlushDecompress::None);
        let needs_capacity = output.len() == output.capacity() && output.len() < MAX_OUTPUT_BYTES;
        match status {
            Ok(Status::Ok | Status::BufError) if needs_capacity => {
                output.reserve_exact(output.len().min(MAX_OUTPUT_BYTES - output.len()));
            }
            _ => return (decoder.total_in() as usize, matches!(status, Ok(Status::StreamEnd))),
        }
    }
}

/// Matching magic, method, flags, level and OS makes a false positive improbable.
pub(super) fn is_gzip_header(bytes: &[u8]) -> bool {
    matches!(bytes, [0x1F, 0x8B, 8, 0..0x20, _, _, _, _, 0 | 2 | 4, 0..=19 | 255, ..])
}

fn find_gzip_header(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find_iter(bytes, b"\x1F\x8B\x08")
        .find(|&offset| is_gzip_header(&bytes[offset..]))
}

/// The unread output of an inflated member.
pub(super) struct InflatedMember {
    job: Arc<Job>,
    range: Range<usize>,
}

impl InflatedMember {
    /// Returns the number of bytes copied to `output`, and whether they were the last.
    pub fn read_into(&mut self, output: &mut [u8]) -> (usize, bool) {
        let count = output.len().min(self.range.len());
        output[..count].copy_from_slice(&self.job.get_output().bytes[self.range.start..][..count]);
        self.range.start += count;
        (count, self.range.is_empty())
    }
}

/// The jobs of one stream.
pub(super) struct Lookahead {
    queue: InflateQueue,
    /// In the order of their offsets.
    jobs: VecDeque<Arc<Job>>,
    /// The offset at which the next job starts.
    next_offset: u64,
    /// Whether the member at `next_offset` is too long for a job.
    is_blocked: bool,
}

impl Lookahead {
    pub fn new(queue: InflateQueue) -> Self {
        Self { queue, jobs: VecDeque::new(), next_offset: 0, is_blocked: false }
    }

    /// If a job has a valid member at the position of `input`, consumes and returns that member.
    pub fn take_member(&mut self, input: &mut Buffer<impl Read>) -> Option<InflatedMember> {
        let offset = input.offset();
        while self.jobs.front().is_some_and(|job| job.end_offset() <= offset) {
            self.jobs.pop_front();
        }
        self.add_jobs(input);
        let job = self.jobs.front()?;
        let start = offset.checked_sub(job.offset)? as usize;
        if job.output.get().is_none() {
            // Another thread would only wait for this one. Jobs that were skipped are removed too.
            self.queue.lock().retain(|it| it.strong_count() > 0 && it.as_ptr() != Arc::as_ptr(job));
        }
        let members = &job.get_output().members;
        let index = members.binary_search_by_key(&start, |(input, _)| input.start).ok()?;
        input.consume(members[index].0.len());
        Some(InflatedMember { job: Arc::clone(job), range: members[index].1.clone() })
    }

    fn add_jobs(&mut self, input: &mut Buffer<impl Read>) {
        if self.next_offset < input.offset() {
            (self.next_offset, self.is_blocked) = (input.offset(), false);
        }
        while self.jobs.len() < self.queue.max_job_count && !self.is_blocked {
            let Some(bytes) = peek_job_input(input, (self.next_offset - input.offset()) as usize)
            else {
                self.is_blocked = true;
                return;
            };
            let job = Arc::new(Job {
                offset: self.next_offset,
                input: bytes.to_vec(),
                output: OnceLock::new(),
            });
            self.next_offset = job.end_offset();
            self.queue.lock().push_back(Arc::downgrade(&job));
            self.jobs.push_back(job);
        }
    }
}

/// The input for a job that starts `distance` bytes ahead. `None` at the end of `input`, or if the
/// first member is too long.
fn peek_job_input(input: &mut Buffer<impl Read>, distance: usize) -> Option<&[u8]> {
    let mut searched_length = MIN_JOB_BYTES;
    let length = loop {
        let requested_length = searched_length + MIN_JOB_BYTES + GZIP_HEADER_BYTES;
        let bytes = input.peek(distance + requested_length).get(distance..)?;
        match bytes.get(searched_length..).and_then(find_gzip_header) {
            Some(offset) => break searched_length + offset,
            None if bytes.len() < requested_length => break bytes.len(),
            None => searched_length += MIN_JOB_BYTES,
        }
        if searched_length >= MAX_JOB_BYTES {
            // The job ends before the long member.
            let is_member_start = |&offset: &usize| is_gzip_header(&bytes[offset..]);
            break (0..MIN_JOB_BYTES).rfind(is_member_start).unwrap_or(0);
        }
    };
    (length > 0).then(|| &input.buffered()[distance..distance + length])
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, Cursor, Write};

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;
    use crate::archive::InputStream;

    fn compress(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    /// Generates incompressible bytes.
    fn generate_noise(seed: u64, length: usize) -> Vec<u8> {
        let hash =
            |index: u64| twox_hash::XxHash3_64::oneshot_with_seed(seed, &index.to_le_bytes());
        (0..).flat_map(|index| hash(index).to_le_bytes()).take(length).collect()
    }

    fn build_members(count: u64) -> Vec<Vec<u8>> {
        (0..count)
            .map(|seed| compress(&generate_noise(seed, 100 + 9000 * (seed as usize % 5))))
            .collect()
    }

    /// Returns the output, and each error with its output offset.
    fn read_all(mut stream: InputStream) -> (Vec<u8>, Vec<(usize, String)>) {
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        loop {
            match stream.fill_buf() {
                Ok([]) => return (output, errors),
                Ok(bytes) => {
                    output.extend(bytes);
                    let count = bytes.len();
                    stream.consume(count);
                }
                Err(error) => errors.push((output.len(), error.to_string())),
            }
        }
    }

    #[track_caller]
    fn assert_matches_serial_reader(file: &[u8], expected_error_count: usize) {
        let expected = read_all(InputStream::new(Cursor::new(file.to_vec())));
        assert_eq!(expected.1.len(), expected_error_count);
        let queue = InflateQueue::new(3);
        let open = || InputStream::with_queue(Cursor::new(file.to_vec()), &queue);
        assert!(read_all(open()) == expected, "without another thread");
        let actual = std::thread::scope(|scope| {
            let reader = scope.spawn(|| read_all(open()));
            while !reader.is_finished() {
                queue.run_job();
                std::thread::yield_now();
            }
            reader.join().unwrap()
        });
        assert!(actual == expected, "with another thread");
    }

    #[test]
    fn unusual_members_match_serial_reader() {
        let mut members = build_members(30);
        members[3] = compress(b"");
        members[5].extend([0; 700]);
        // A compressed body is stored as it is, with its own gzip headers.
        members[9] = compress(&build_members(12).concat());
        members[15] = compress(&generate_noise(1, MAX_JOB_BYTES + 200_000));
        members[20] = compress(&vec![b'a'; MAX_OUTPUT_BYTES + 1]);
        assert_matches_serial_reader(&members.concat(), 0);
    }

    #[test]
    fn corrupt_members_match_serial_reader() {
        let mut members = build_members(30);
        members[4][5000] ^= 1;
        members[12].truncate(3000);
        members[18][0] = b'x';
        members[29].truncate(20_000);
        assert_matches_serial_reader(&members.concat(), 4);
    }

    #[test]
    fn jobs_cover_members_and_read_ahead_is_bounded() {
        let (members, queue) = (build_members(60), InflateQueue::new(2));
        let mut input = Buffer::new(Cursor::new(members.concat()));
        let mut lookahead = Lookahead::new(queue.clone());
        for index in 0..members.len() {
            assert!(lookahead.take_member(&mut input).is_some(), "member {index}");
            assert!(input.buffered().len() < 6 * MIN_JOB_BYTES);
            assert!(index > 0 || !queue.is_empty());
            queue.run_job();
            assert!(lookahead.jobs.iter().all(|job| job.output.get().is_some()));
        }
    }
}
