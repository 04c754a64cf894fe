//! The UDP socket under QUIC. quinn's own insists on congestion marks (`IP_RECVECN`), which Wine cannot give.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{
    AsyncUdpSocket, Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime, UdpPoller,
};

/// An endpoint at this address. quinn's own socket comes first, because on a PC with several addresses it
/// answers from the one that was called.
pub(super) fn bind(address: SocketAddr, server: Option<ServerConfig>) -> io::Result<Endpoint> {
    let socket = TokioRuntime.wrap_udp_socket(UdpSocket::bind(address)?);
    let socket = socket.or_else(|_| PlainSocket::bind(address))?;
    Endpoint::new_with_abstract_socket(
        EndpointConfig::default(),
        server,
        socket,
        Arc::new(TokioRuntime),
    )
}

#[derive(Clone, Debug)]
struct PlainSocket(Arc<tokio::net::UdpSocket>);

impl PlainSocket {
    fn bind(address: SocketAddr) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Arc::new(Self(Arc::new(socket.try_into()?))))
    }
}

impl AsyncUdpSocket for PlainSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(Self::clone(&self))
    }

    /// A datagram that cannot be sent now is dropped, and QUIC sends it again.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        self.0
            .try_send_to(transmit.contents, transmit.destination)
            .ok();
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        about: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = tokio::io::ReadBuf::new(&mut buffers[0]);
        let addr = ready!(self.0.poll_recv_from(context, &mut buffer))?;
        let len = buffer.filled().len();
        about[0] = RecvMeta {
            addr,
            len,
            stride: len,
            ..RecvMeta::default()
        };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// Sending never waits.
impl UdpPoller for PlainSocket {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
