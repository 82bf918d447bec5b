export const Socket = WebSocket;
