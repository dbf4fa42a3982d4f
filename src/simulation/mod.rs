//! Replies that cost nothing: scripted or invented.
