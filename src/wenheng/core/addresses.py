from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Whether this name or address can only mean this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
