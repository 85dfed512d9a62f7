//! Standard input and output, made to outlast a client's first, probing messages.

use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorCode, GetMeta, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use tokio::io::AsyncReadExt;
use tokio::sync::watch;

use crate::limit::{LimitedInput, Refusal};

/// The method that a call is given whose arguments are no object. rmcp would answer it with an
/// error of the protocol, which a model never gets to see.
pub(crate) const MALFORMED_CALL: &str = "tools/malformed-call";

/// Its sender is dropped when the input ends.
pub(crate) type Closed = watch::Receiver<()>;

struct Stdio<T> {
    inner: T,
    open: Option<watch::Sender<()>>,
    has_begun: bool,
}

pub(crate) fn stdio(refusal: &Refusal) -> (impl Transport<RoleServer> + use<>, Closed) {
    let (open, closed) = watch::channel(());
    // A last line counts even without its line break.
    let source = tokio::io::stdin().chain(&b"\n"[..]);
    let input = LimitedInput { source, in_line: 0, refusal: refusal.clone() };
    let inner = AsyncRwTransport::new(input, tokio::io::stdout());
    (Stdio { inner, open: Some(open), has_begun: false }, closed)
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Stdio<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(mut message) = self.inner.receive().await {
            match &mut message {
                // We ask nothing, and before a session has begun rmcp would end at a stray answer.
                ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_) => {}
                ClientJsonRpcMessage::Request(it) if !self.has_begun && is_probe(&it.request) => {
                    let method = it.request.method().to_owned();
                    let unknown = ErrorData::new(ErrorCode::METHOD_NOT_FOUND, method, None);
                    let reply = ServerJsonRpcMessage::error(unknown, Some(it.id.clone()));
                    self.inner.send(reply).await.ok();
                }
                ClientJsonRpcMessage::Request(it) => {
                    self.has_begun |= matches!(it.request, ClientRequest::InitializeRequest(_));
                    if let ClientRequest::CustomRequest(request) = &mut it.request
                        && request.method == "tools/call"
                    {
                        MALFORMED_CALL.clone_into(&mut request.method);
                    }
                    return Some(message);
                }
                ClientJsonRpcMessage::Notification(_) => return Some(message),
            }
        }
        self.open = None;
        None
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.inner.close().await
    }
}

/// A client falls back to `initialize` on "method not found", and rmcp would say "invalid params".
fn is_probe(request: &ClientRequest) -> bool {
    matches!(request, ClientRequest::DiscoverRequest(_) | ClientRequest::CustomRequest(_))
        && request.get_meta().protocol_version().is_none()
}
