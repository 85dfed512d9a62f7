//! Every operation of sakshi, once, with who may call it.
