//! Each end's socket, and its limits. A host's certificate is made afresh and proves nothing: it is
//! the [handshake](super::handshake) that ties a connection to the code.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{
    WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{ClientConfig, Endpoint, ServerConfig, TransportConfig, VarInt};

use super::socket;

pub(super) const SERVER_NAME: &str = "skerry";
/// A link that is silent for this long has dropped.
const SILENCE_MS: u32 = 5000;
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// The most that is held for a stream, either way: some seconds of a fight.
const WINDOW_BYTES: u32 = 256 << 10;
const MOST_WAITING: usize = 16;

fn transport(streams: u8) -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(VarInt::from_u32(0))
        .datagram_receive_buffer_size(None)
        .stream_receive_window(WINDOW_BYTES.into())
        .send_window(WINDOW_BYTES.into())
        .max_idle_timeout(Some(VarInt::from_u32(SILENCE_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE));
    config.into()
}

pub(super) fn listening(address: SocketAddr) -> anyhow::Result<Endpoint> {
    let own = rcgen::generate_simple_self_signed([SERVER_NAME.into()])?;
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![own.cert.into()], key.into())?;
    config
        .transport_config(transport(1))
        .max_incoming(MOST_WAITING)
        .incoming_buffer_size(WINDOW_BYTES.into());
    Ok(socket::bind(address, Some(config))?)
}

/// A socket from which to call that host.
pub fn calling(host: SocketAddr) -> anyhow::Result<Endpoint> {
    #[allow(
        deprecated,
        reason = "it has no post-quantum ciphers, which a game's stream does not need"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let verifier = AnyCertificate(provider.signature_verification_algorithms);
    let tls = rustls::ClientConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(0));
    let own = match host.ip() {
        ip if ip.is_loopback() => ip,
        ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
        _ => Ipv6Addr::UNSPECIFIED.into(),
    };
    let mut endpoint = socket::bind((own, 0).into(), None)?;
    endpoint.set_default_client_config(config);
    Ok(endpoint)
}

#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signed, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
