//! Takes connections, and keeps idle ones from using up the files that the process may open.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};

use super::messages::{Request, Response};

pub(super) type Handler =
    Arc<dyn Fn(Request) -> Pin<Box<dyn Future<Output = Response> + Send>> + Send + Sync>;

/// A new connection has this long to send its request before it may be asked to leave.
const GRACE: Duration = Duration::from_millis(250);
/// If no place comes free in this time, the one that was asked is busy, and the next is asked.
const LEAVING_TIME: Duration = Duration::from_millis(5);
/// The system may be out of files for a while.
const AFTER_A_FAILURE: Duration = Duration::from_millis(50);

/// Serves `most` connections at once. When another waits, the oldest is closed as soon as it has
/// no request. `header_time` bounds the wait for each request's headers, and nothing after them.
pub(super) async fn serve(
    listener: TcpListener,
    handler: Handler,
    most: usize,
    header_time: Duration,
) -> Infallible {
    let (places, crowded) = (Arc::new(Semaphore::new(most)), Arc::new(Notify::new()));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(header_time);
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(AFTER_A_FAILURE).await;
            continue;
        };
        let place = loop {
            if places.available_permits() == 0 {
                crowded.notify_one();
            }
            if let Ok(place) = timeout(LEAVING_TIME, places.clone().acquire_owned()).await {
                break place;
            }
        };
        let _ = stream.set_nodelay(true);
        let handler = handler.clone();
        let service = service_fn(move |request| {
            let response = handler(request);
            async { Ok::<_, Infallible>(response.await) }
        });
        let (connection, crowded) =
            (http.serve_connection(TokioIo::new(stream), service), crowded.clone());
        tokio::spawn(async move {
            let (_held_to_the_end, mut connection) = (place, pin!(connection));
            let asked_to_leave = async {
                sleep(GRACE).await;
                crowded.notified().await;
            };
            if until(asked_to_leave, &mut connection).await.is_none() {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
        });
    }
}

/// What `work` gives, unless `limit` ends first.
pub(super) async fn until<T>(limit: impl Future, work: impl Future<Output = T>) -> Option<T> {
    let (mut limit, mut work) = (pin!(limit), pin!(work));
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Pending => limit.as_mut().poll(context).map(|_| None),
        done => done.map(Some),
    })
    .await
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use super::*;

    const REQUEST: &str = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
    const LAST_REQUEST: &str = "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";

    /// Sends each text on a connection of its own, and gives all that comes back until it closes.
    async fn answers<const N: usize>(
        most: usize,
        header_time: Duration,
        texts: [&'static str; N],
    ) -> [String; N] {
        let slow: Handler = Arc::new(|_| {
            Box::pin(async {
                sleep(2 * GRACE).await;
                Response::new("done".into())
            })
        });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let streams = texts.map(|text| {
            let mut stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
            stream.write_all(text.as_bytes()).unwrap();
            stream
        });
        tokio::spawn(serve(listener, slow, most, header_time));
        let read = |mut stream: TcpStream| {
            let mut answer = String::new();
            stream.read_to_string(&mut answer).expect("the server closes it");
            answer
        };
        tokio::task::spawn_blocking(move || streams.map(read)).await.unwrap()
    }

    #[tokio::test]
    async fn silence_and_half_a_header_time_out_but_a_long_request_does_not() {
        let [silent, half, kept_alive] = answers(3, GRACE, ["", "GET / HT", REQUEST]).await;
        assert_eq!([silent, half], ["", ""]);
        assert!(kept_alive.ends_with("done"), "{kept_alive}");
    }

    #[tokio::test]
    async fn an_idle_connection_gives_way_and_a_busy_one_finishes_first() {
        let never = Duration::from_secs(3600);
        let [busy, idle, last] = answers(1, never, [REQUEST, "", LAST_REQUEST]).await;
        assert!(busy.ends_with("done") && last.ends_with("done"), "{busy} {last}");
        assert_eq!(idle, "");
    }
}
